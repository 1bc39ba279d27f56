package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/mcmc/mcmc/internal/job"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check MODEL",
		Short: "hold the sampler to the grid, or to simulation-based calibration",
		Example: `  mcmc check profile
  mcmc check profile --sbc 200`,
	}
	var output outputFlags
	var flags samplingFlags
	var quadrature job.Quadrature
	output.add(cmd.PersistentFlags())
	flags.add(cmd.PersistentFlags())
	addGridFlags(cmd.PersistentFlags(), &quadrature)
	addCriteriaFlags(cmd.PersistentFlags(), &flags.Criteria)
	cases := cmd.PersistentFlags().Int("sbc", 0, "calibrate on this `number` of simulated data sets, in place of the grid")
	addOneModel(cmd, func(cmd *cobra.Command, p job.Problem) error {
		if err := errors.Join(checkGridFlags(cmd, quadrature), inRange(cmd, "sbc", job.FewestCases, job.MostCases)); err != nil {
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
			outcome, err = job.Calibrate(cmd.Context(), p, sampling, *cases, output.to)
		} else {
			outcome, err = job.Check(cmd.Context(), p, sampling, quadrature, output.to)
		}
		stop()
		return output.print(cmd, outcome, err)
	})
	return cmd
}
