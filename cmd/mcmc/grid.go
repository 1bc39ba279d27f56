package main

import (
	"github.com/spf13/cobra"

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
