package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/internal/job"
)

func gridCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grid MODEL",
		Short: "integrate a model's posterior, without sampling",
		Example: `  mcmc grid profile
  mcmc grid profile --bases 1 --nodes 100`,
	}
	var output outputFlags
	quadrature := job.Quadrature{Criteria: job.Criteria{WBIC: true}}
	output.add(cmd.PersistentFlags())
	addGridFlags(cmd.PersistentFlags(), &quadrature)
	addCriteriaFlags(cmd.PersistentFlags(), &quadrature.Criteria)
	addOneModel(cmd, func(cmd *cobra.Command, p job.Problem) error {
		if err := checkGridFlags(cmd, quadrature); err != nil {
			return err
		}
		outcome, err := job.Grid(cmd.Context(), p, quadrature, output.to)
		return output.print(cmd, outcome, err)
	})
	return cmd
}

func addGridFlags(flags *pflag.FlagSet, q *job.Quadrature) {
	flags.IntVar(&q.Nodes, "nodes", 0, "use a plain midpoint grid with this `number` of nodes on each axis (default: a grid that closes in on the mass)")
	flags.Float64Var(&q.Tolerance, "tolerance", 0, "refine the default grid to this `error`, in standard deviations (default: 1e-7 to 0.01, by dimension)")
}

func checkGridFlags(cmd *cobra.Command, q job.Quadrature) error {
	if cmd.Flags().Changed("tolerance") && (q.Nodes > 0 || !(q.Tolerance > 0 && q.Tolerance < 1)) {
		return usagef("--tolerance must be between 0 and 1, and does not go with --nodes")
	}
	return inRange(cmd, "nodes", gridref.FewestNodes, gridref.MostNodes)
}
