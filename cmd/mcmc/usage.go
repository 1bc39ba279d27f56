package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

// usagef reports a mistake in the command line.
func usagef(format string, args ...any) error { return models.UsageErrorf(format, args...) }

// unknown refuses a word that names none of a command's subcommands, and suggests the nearest.
func unknown(cmd *cobra.Command, kind, word string) error {
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(word); len(near) > 0 {
		return usagef("there is no %s %q; did you mean %q?", kind, word, near[0])
	}
	return usagef("there is no %s %q", kind, word)
}

// checked makes a mistake in the number of arguments a usage error.
func checked(validate cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := validate(cmd, args); err != nil {
			return usagef("%w", err)
		}
		return nil
	}
}

// badFlag makes a mistake in a flag a usage error, and suggests the nearest name for one that does not exist.
func badFlag(cmd *cobra.Command, err error) error {
	if missing, ok := errors.AsType[*pflag.NotExistError](err); ok && missing.GetSpecifiedShortnames() == "" {
		// Cobra suggests only among commands.
		flags := &cobra.Command{SuggestionsMinimumDistance: 2}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { flags.AddCommand(&cobra.Command{Use: flag.Name, RunE: cmd.RunE}) })
		if near := flags.SuggestionsFor(missing.GetSpecifiedName()); len(near) > 0 {
			return usagef("%w; did you mean --%s?", err, strings.Join(near[:min(len(near), 3)], " or --"))
		}
	}
	return usagef("%w", err)
}

// inRange checks a whole-number flag, if it was given.
func inRange(cmd *cobra.Command, name string, least, most int) error {
	value, err := cmd.Flags().GetInt(name)
	if err == nil && cmd.Flags().Changed(name) && (value < least || value > most) {
		return usagef("--%s must be from %s to %s, not %d", name, format.Count(least), format.Count(most), value)
	}
	return err
}
