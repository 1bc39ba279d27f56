package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/job"
)

func reportCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "report FOLDER",
		Short:   "draw a run folder's report and figures again",
		Example: "  mcmc report results",
		Args:    checked(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			outcome, err := job.Report(cmd.Context(), families(), args[0])
			if err != nil {
				return err
			}
			if _, err := fmt.Fprintln(cmd.OutOrStdout(), outcome.Report); err != nil || outcome.Verdict.Trusted {
				return err
			}
			for _, warning := range append(outcome.Verdict.Warnings, outcome.Verdict.Headline) {
				cmd.PrintErrln("Warning:", format.Plain(warning))
			}
			return errUntrusted
		},
	}
}
