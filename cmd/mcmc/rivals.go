package main

import (
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcmc/mcmc/internal/job"
	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
)

// A choice is one way to set an option, with its part of a rival's name.
type choice struct {
	label string
	models.Settings
}

// buildRivals builds a model for each way to choose among the values of the options.
func buildRivals(cmd *cobra.Command, family models.Family, args []string, lists bool) ([]job.Rival, error) {
	const mostRivals = 64
	rivals := []job.Rival{{Problem: job.Problem{Settings: models.Settings{Values: map[string]string{}, Files: map[string]models.File{}}}}}
	for _, option := range family.Options {
		values, prefix := args, ""
		if option.Name != family.Argument {
			var err error
			if values, err = optionValues(cmd, option, lists); err != nil {
				return nil, err
			}
			prefix = option.Name + "="
		}
		if len(values) == 0 {
			continue
		} else if option.Kind != models.FilesOption && len(values)*len(rivals) > mostRivals {
			return nil, usagef("that is more than %d models", mostRivals)
		}
		choices, err := readChoices(option, values)
		if err != nil {
			return nil, err
		}
		var next []job.Rival
		for _, c := range choices {
			for _, rival := range rivals {
				rival.Settings = models.Settings{Values: maps.Clone(rival.Settings.Values), Files: maps.Clone(rival.Settings.Files)}
				maps.Copy(rival.Settings.Values, c.Values)
				maps.Copy(rival.Settings.Files, c.Files)
				if len(choices) > 1 {
					rival.Name = strings.TrimSpace(rival.Name + " " + prefix + c.label)
				}
				next = append(next, rival)
			}
		}
		rivals = next
	}
	for i := range rivals {
		var err error
		rivals[i].Settings.Progress = showBuilding(cmd)
		if rivals[i].Problem, err = job.NewProblem(family, rivals[i].Settings); err != nil {
			return nil, err
		}
	}
	return rivals, nil
}

// readChoices makes a choice of each value, or one of all the files of an option that takes several.
func readChoices(option models.Option, values []string) (choices []choice, err error) {
	const largeFile = 4 << 20
	for i, value := range values {
		if option.Kind != models.FileOption && option.Kind != models.FilesOption {
			choices = append(choices, choice{value, models.Settings{Values: map[string]string{option.Name: value}}})
			continue
		}
		file, err := table.ReadFile(value)
		if len(file.Content) > largeFile {
			// What is built from it is mostly numbers, which cost little to collect often. The default would double the memory.
			debug.SetGCPercent(10)
		}
		switch {
		case err != nil:
			return nil, err
		case option.Kind == models.FilesOption && i > 0:
			choices[0].Files[models.FileKey(option.Name, i)] = file
		default:
			choices = append(choices, choice{value, models.Settings{Files: map[string]models.File{option.Name: file}}})
		}
	}
	return choices, nil
}

// showBuilding prints how a model's build is going, once for each second that it takes.
func showBuilding(cmd *cobra.Command) func(status string) {
	last := time.Now()
	return func(status string) {
		if time.Since(last) >= time.Second {
			cmd.PrintErrln(status)
			last = time.Now()
		}
	}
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
		switch {
		case option.Kind == models.ListOption:
			values = []string{strings.Join(given, ",")}
		case lists || option.Kind == models.FilesOption:
			values = append(values, splitList(text)...)
		default:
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
			return nil, usagef("--%s must be %s, not %q", option.Name, alternatives(option.Choices), value)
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
