package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/mcmc/mcmc/internal/job"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check MODEL",
		Short: "hold the sampler to the grid, or to simulation-based calibration",
		Example: `  mcmc check profile
  mcmc check profile --sbc 200
  mcmc check profile --sbc 10000 --tasks 50 --chain-id 7 --out ranks`,
	}
	var output outputFlags
	var flags samplingFlags
	var quadrature job.Quadrature
	output.add(cmd.PersistentFlags())
	flags.add(cmd)
	addGridFlags(cmd.PersistentFlags(), &quadrature)
	addCriteriaFlags(cmd.PersistentFlags(), &flags.Criteria)
	cases := cmd.PersistentFlags().Int("sbc", 0, "calibrate on this `number` of simulated data sets, in place of the grid")
	tasks := cmd.PersistentFlags().Int("tasks", 0, "with --chain-id, deal the data sets out to this `number` of tasks (default: --chains)")
	cmd.PersistentFlags().IntVar(&flags.ChainID, "chain-id", 0, "with --sbc, do only the task of this `number`, counting from 1, in a folder that the others share")
	addOneModel(cmd, func(cmd *cobra.Command, p job.Problem) error {
		if err := errors.Join(checkGridFlags(cmd, quadrature), inRange(cmd, "sbc", job.FewestCases, job.MostCases)); err != nil {
			return err
		}
		if cmd.Flags().Changed("chain-id") {
			*tasks = cmp.Or(*tasks, min(flags.Chains, *cases))
		}
		if *cases == 0 && (cmd.Flags().Changed("chain-id") || cmd.Flags().Changed("tasks")) {
			return usagef("--chain-id and --tasks need --sbc")
		} else if err := cmp.Or(inRange(cmd, "tasks", 1, min(*cases, job.MostTasks)), checkChainID(cmd, *tasks, output.to)); err != nil {
			return err
		}
		unit := "draws"
		if *cases > 0 {
			unit = "cases"
		}
		sampling, stop, err := flags.sampling(cmd, unit)
		if err != nil {
			return err
		}
		var outcome *job.Outcome
		if quadrature.Criteria = sampling.Criteria; *cases > 0 {
			outcome, err = job.Calibrate(cmd.Context(), p, sampling, *cases, max(*tasks, 1), output.to)
		} else {
			outcome, err = job.Check(cmd.Context(), p, sampling, quadrature, output.to)
		}
		stop()
		return output.print(cmd, outcome, err)
	})
	return cmd
}
