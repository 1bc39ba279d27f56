package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/mcmc/mcmc/internal/job"
)

func compareCommand() *cobra.Command {
	var output outputFlags
	var flags samplingFlags
	cmd := &cobra.Command{
		Use:   "compare {MODEL | RUN RUN...}",
		Short: "rank models by how well they predict",
		Long: `Rank models by how well they predict.

Name a model and give one of its flags several values, or name saved runs. A run is a run folder,
a folder of Stan CSV files, or draws files with log_lik columns, joined by commas or as a quoted pattern.`,
		Example: `  mcmc compare profile --bases 1,2
  mcmc compare one-base two-bases
  mcmc compare 'linear-*.csv' 'quadratic-*.csv'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return usagef("name a model, or at least two runs")
			}
			var runs [][]string
			for _, arg := range args {
				runs = append(runs, expand(splitList(arg)))
			}
			outcome, err := job.CompareSaved(cmd.Context(), families(), runs, output.to)
			return output.print(cmd, outcome, err)
		},
	}
	output.add(cmd.PersistentFlags())
	flags.add(cmd)
	addModels(cmd, true, func(cmd *cobra.Command, rivals []job.Rival) error {
		if len(rivals) < 2 {
			return usagef("give one of the model's flags several values, as in:\n%s", cmd.Example)
		}
		sampling, stop, err := flags.sampling(cmd, "draws")
		if err != nil {
			return err
		}
		outcome, err := job.CompareProblems(cmd.Context(), rivals, sampling, output.to)
		stop()
		return output.print(cmd, outcome, err)
	})
	return cmd
}

// expand replaces each pattern by the files that match it. Anything else stays, for its reader to explain.
func expand(patterns []string) (paths []string) {
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern)
		if _, err := os.Stat(pattern); err == nil || len(matches) == 0 {
			matches = []string{pattern}
		}
		paths = append(paths, matches...)
	}
	return paths
}
