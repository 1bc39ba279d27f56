package main

import (
	"github.com/spf13/cobra"

	"github.com/mcmc/mcmc/internal/job"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run MODEL",
		Short: "sample a model's posterior",
		Example: `  mcmc run profile --chains 4
  mcmc run spline --spec mine.toml --data payments.csv --out results`,
	}
	var output outputFlags
	var flags samplingFlags
	output.add(cmd.PersistentFlags())
	flags.add(cmd.PersistentFlags())
	addCriteriaFlags(cmd.PersistentFlags(), &flags.Criteria)
	addOneModel(cmd, func(cmd *cobra.Command, p job.Problem) error {
		sampling, stop, err := flags.sampling(cmd, "draws")
		if err != nil {
			return err
		}
		outcome, err := job.Run(cmd.Context(), p, sampling, output.to)
		stop()
		return output.print(cmd, outcome, err)
	})
	return cmd
}
