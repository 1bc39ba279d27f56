package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcmc/mcmc/internal/job"
	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
)

func simulateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate MODEL",
		Short: "write data drawn from a model, as CSV",
		Example: `  mcmc simulate profile --events 300 > events.csv
  mcmc simulate profile --truth 'a[1]=0.2,d=10'
  mcmc simulate spline --from posterior`,
	}
	flags := cmd.PersistentFlags()
	rows := flags.Int("events", 0, "the `number` of rows (default: as many as the model's data, or 1,000 with --from)")
	truth := flags.String("truth", "", "the `point` to draw data at, as name=value,...; the rest come from the model's example")
	from := flags.String("from", "", "in place of data, draw from a `source`: prior, posterior, or one of the model's curves")
	seed := flags.Uint64("seed", defaultSeed, "the `number` that fixes every draw")
	out := flags.String("out", "", "write to this new `file` (default: standard output)")
	addModels(cmd, false, func(cmd *cobra.Command, rivals []job.Rival) error {
		if err := inRange(cmd, "events", 1, job.MostRows); err != nil {
			return err
		}
		p := rivals[0].Problem
		if *from != "" {
			if *truth != "" {
				return usagef("--truth is for data, so it does not go with --from")
			}
			draws, err := job.SimulateFrom(cmd.Context(), p, *from, cmp.Or(*rows, 1000), *seed)
			if err != nil {
				return err
			}
			cmd.PrintErrf("Drawn from %s with seed %d.\n", *from, *seed)
			return writeCSV(cmd.OutOrStdout(), *out, draws)
		}
		x, err := p.Point(*truth)
		if err != nil {
			return usagef("--truth: %w", err)
		}
		data, err := job.SimulateData(p, x, *rows, *seed)
		if err != nil {
			return err
		}
		cmd.PrintErrf("Simulated with seed %d at %s\n", *seed, strings.ReplaceAll(models.FormatPoint(p.Model.Params(), x), ", ", ","))
		return writeCSV(cmd.OutOrStdout(), *out, data)
	})
	return cmd
}

func writeCSV(stdout io.Writer, path string, data models.Table) error {
	if path == "" {
		return table.WriteCSV(stdout, data)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(table.WriteCSV(file, data), file.Close())
}
