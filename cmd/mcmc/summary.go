package main

import (
	"github.com/spf13/cobra"

	"github.com/mcmc/mcmc/internal/job"
)

func summaryCommand() *cobra.Command {
	var output outputFlags
	var criteria job.Criteria
	cmd := &cobra.Command{
		Use:   "summary {FOLDER | FILE...}",
		Short: "diagnose a run folder, Stan CSV files, or a table with a chain column",
		Example: `  mcmc summary results
  mcmc summary output_1.csv output_2.csv`,
		Args: checked(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			outcome, err := job.Summary(cmd.Context(), families(), expand(args), criteria)
			return output.print(cmd, outcome, err)
		},
	}
	output.addJSON(cmd.Flags())
	cmd.Flags().BoolVar(&criteria.None, "no-criteria", false, "skip WAIC, LOO and the evidence")
	return cmd
}
