package main

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcmc/mcmc/internal/job"
	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
)

// addModels gives a command one subcommand for each family, with that family's options as flags.
// Where lists are allowed, an option may have several values, and each choice of them is one rival.
func addModels(parent *cobra.Command, lists bool, run func(*cobra.Command, []job.Rival) error) {
	var names []string
	for _, family := range families() {
		cmd := &cobra.Command{
			Use: family.Name, Short: family.Summary, Args: checked(cobra.NoArgs),
			Example: "  mcmc " + parent.Name() + " " + family.Name,
			RunE: func(cmd *cobra.Command, _ []string) error {
				rivals, err := buildRivals(cmd, family, lists)
				if err != nil {
					return err
				}
				return run(cmd, rivals)
			},
		}
		for _, option := range family.Options {
			if option.Kind == models.SwitchOption {
				cmd.Flags().Bool(option.Name, false, option.Usage)
				continue
			}
			cmd.Flags().StringArray(option.Name, nil, option.Usage)
			if option.Choices == nil {
				continue
			}
			_ = cmd.RegisterFlagCompletionFunc(option.Name, cobra.FixedCompletions(option.Choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
			if lists && !strings.Contains(cmd.Example, "--") {
				cmd.Example += " --" + option.Name + " " + strings.Join(option.Choices[:min(2, len(option.Choices))], ",")
			}
		}
		parent.AddCommand(cmd)
		names = append(names, family.Name)
	}
	if parent.RunE == nil {
		// Flags of a mistyped model should not hide the mistake.
		parent.FParseErrWhitelist.UnknownFlags = true
		parent.RunE = func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name a model: %s", strings.Join(names, " or "))
			}
			return unknown(cmd, "model", args[0])
		}
	}
}

// addOneModel is addModels for a command that takes one problem, and the point that its data were simulated from.
func addOneModel(parent *cobra.Command, run func(*cobra.Command, job.Problem) error) {
	truth := parent.PersistentFlags().String("truth", "", "the `point` that the data were simulated from, as name=value,..., to mark in the report")
	addModels(parent, false, func(cmd *cobra.Command, rivals []job.Rival) (err error) {
		p := rivals[0].Problem
		if cmd.Flags().Changed("truth") {
			if p.Truth, err = p.Point(*truth); err != nil {
				return usagef("--truth: %w", err)
			}
		}
		return run(cmd, p)
	})
}

func buildRivals(cmd *cobra.Command, family models.Family, lists bool) ([]job.Rival, error) {
	const mostRivals = 64
	rivals := []job.Rival{{Problem: job.Problem{Settings: models.Settings{Values: map[string]string{}, Files: map[string]models.File{}}}}}
	for _, option := range family.Options {
		values, err := optionValues(cmd, option, lists)
		if err != nil {
			return nil, err
		} else if len(values) == 0 {
			continue
		} else if len(values)*len(rivals) > mostRivals {
			return nil, usagef("that is more than %d models", mostRivals)
		}
		var next []job.Rival
		for _, value := range values {
			var file models.File
			if option.Kind == models.FileOption {
				if file, err = table.ReadFile(value); err != nil {
					return nil, err
				}
			}
			for _, rival := range rivals {
				rival.Settings = models.Settings{Values: maps.Clone(rival.Settings.Values), Files: maps.Clone(rival.Settings.Files)}
				if option.Kind == models.FileOption {
					rival.Settings.Files[option.Name] = file
				} else {
					rival.Settings.Values[option.Name] = value
				}
				if len(values) > 1 {
					rival.Name = strings.TrimSpace(rival.Name + " " + option.Name + "=" + value)
				}
				next = append(next, rival)
			}
		}
		rivals = next
	}
	for i := range rivals {
		var err error
		if rivals[i].Problem, err = job.NewProblem(family, rivals[i].Settings); err != nil {
			return nil, err
		}
	}
	return rivals, nil
}

// optionValues returns what was given for an option, which is nothing if it was left out.
func optionValues(cmd *cobra.Command, option models.Option, lists bool) (values []string, err error) {
	if option.Kind == models.SwitchOption {
		if on, err := cmd.Flags().GetBool(option.Name); !on {
			return nil, err
		}
		return []string{"true"}, nil
	}
	given, err := cmd.Flags().GetStringArray(option.Name)
	if err != nil {
		return nil, err
	}
	for _, text := range given {
		if lists {
			values = append(values, splitList(text)...)
		} else {
			values = []string{text}
		}
	}
	if cmd.Flags().Changed(option.Name) && (len(values) == 0 || slices.Contains(values, "")) {
		return nil, usagef("--%s is empty", option.Name)
	}
	for i, value := range values {
		if option.Choices == nil {
			continue
		}
		if values[i] = strings.ToLower(strings.TrimSpace(value)); !slices.Contains(option.Choices, values[i]) {
			return nil, usagef("--%s must be %s, not %q", option.Name, strings.Join(option.Choices, " or "), value)
		}
	}
	return values, nil
}

// splitList splits at commas, unless the whole text names a file.
func splitList(text string) []string {
	if _, err := os.Stat(text); err == nil {
		return []string{text}
	}
	return strings.Split(text, ",")
}
