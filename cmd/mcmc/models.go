package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcmc/mcmc/internal/job"
	"github.com/mcmc/mcmc/models"
)

// onlyModels annotates a command whose arguments can only be models.
const onlyModels = "only models"

// addModels gives a command one subcommand for each family, with that family's options as flags.
// Where lists are allowed, an option may have several values, and each choice of them is one rival.
func addModels(parent *cobra.Command, lists bool, run func(*cobra.Command, []job.Rival) error) {
	var names []string
	for _, family := range families() {
		cmd := &cobra.Command{
			Use: family.Name, Short: family.Summary, Args: checked(cobra.NoArgs),
			Example: "  mcmc " + parent.Name() + " " + family.Name,
			RunE: func(cmd *cobra.Command, args []string) error {
				rivals, err := buildRivals(cmd, family, args, lists)
				if err != nil {
					return err
				}
				return run(cmd, rivals)
			},
		}
		if names = append(names, family.Name); family.Argument != "" {
			takeFiles(cmd, parent, family, lists)
			names[len(names)-1] = "the path of a " + family.Extensions[0] + " file"
		}
		addOptions(cmd, family, lists)
		parent.AddCommand(cmd)
	}
	if parent.RunE == nil {
		parent.Annotations = map[string]string{onlyModels: "true"}
		// Flags of a mistyped model should not hide the mistake.
		parent.FParseErrWhitelist.UnknownFlags = true
		parent.RunE = func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name a model: %s", alternatives(names))
			}
			return unknown(cmd, "model", args[0])
		}
	}
}

func addOptions(cmd *cobra.Command, family models.Family, lists bool) {
	for _, option := range family.Options {
		switch {
		case option.Name == family.Argument:
		case option.Kind == models.SwitchOption:
			cmd.Flags().Bool(option.Name, false, option.Usage)
		default:
			cmd.Flags().StringArray(option.Name, nil, option.Usage)
		}
		if option.Choices == nil {
			continue
		}
		_ = cmd.RegisterFlagCompletionFunc(option.Name, cobra.FixedCompletions(option.Choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
		if lists && !strings.Contains(cmd.Example, "--") {
			cmd.Example += " --" + option.Name + " " + strings.Join(option.Choices[:min(2, len(option.Choices))], ",")
		}
	}
}

// takeFiles makes a family's command take the files of its models as arguments.
func takeFiles(cmd, parent *cobra.Command, family models.Family, lists bool) {
	files := "model" + family.Extensions[0]
	if lists {
		files = "one" + family.Extensions[0] + " other" + family.Extensions[0]
	}
	cmd.Use += " FILE"
	cmd.Example = "  mcmc " + parent.Name() + " " + files + " --data data.json"
	cmd.Args = func(_ *cobra.Command, args []string) error {
		switch {
		case lists && len(args) < 2:
			return usagef("name at least two model files")
		case !lists && len(args) != 1:
			return usagef("name one model file, and give other files after their flags, as in:\n%s", cmd.Example)
		}
		return nil
	}
}

// nameFamily puts a family's name before a model's file, so that "run model.bug" is read as "run bugs model.bug".
func nameFamily(args []string) []string {
	command, rest, err := rootCommand().Find(args)
	for _, family := range families() {
		if err != nil || family.Argument == "" {
			continue
		}
		cmd, _, _ := command.Find([]string{family.Name})
		if cmd.Name() != family.Name || cmd == command {
			continue
		}
		// A faulty flag is reported when the line is read in earnest.
		cmd.FParseErrWhitelist.UnknownFlags = true
		cmd.InitDefaultHelpFlag()
		_ = cmd.ParseFlags(rest)
		path := cmd.Flags().Arg(0)
		_, missing := os.Stat(path)
		hasFlags := slices.ContainsFunc(family.Options, func(o models.Option) bool { return cmd.Flags().Changed(o.Name) })
		// Only a command that also takes saved runs leaves room for doubt.
		isPath := (missing == nil || filepath.Ext(path) != "") && (command.Annotations[onlyModels] != "" || hasFlags)
		if isPath || slices.Contains(family.Extensions, strings.ToLower(filepath.Ext(path))) {
			return append([]string{command.Name(), family.Name}, rest...)
		}
	}
	return args
}

// alternatives writes "a, b or c".
func alternatives(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// addOneModel is addModels for a command that takes one problem, and the point that its data were simulated from.
func addOneModel(parent *cobra.Command, run func(*cobra.Command, job.Problem) error) {
	truth := parent.PersistentFlags().String("truth", "", "the `point` that the data were simulated from, as name=value,..., to mark in the report")
	addModels(parent, false, func(cmd *cobra.Command, rivals []job.Rival) (err error) {
		p := rivals[0].Problem
		if cmd.Flags().Changed("truth") {
			if p.Truth, err = p.WholePoint(*truth); err != nil {
				return usagef("--truth: %w", err)
			}
		}
		return run(cmd, p)
	})
}
