package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
)

func templateCommand() *cobra.Command {
	templates := map[string]string{}
	var names []string
	for _, family := range families() {
		if family.Template != "" {
			templates[family.Name], names = family.Template, append(names, family.Name)
		}
	}
	return &cobra.Command{
		Use:       "template MODEL",
		Short:     "print a commented spec to start from",
		Example:   "  mcmc template spline > mine.toml",
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || templates[args[0]] == "" {
				return usagef("name a model that reads a spec: %s", strings.Join(names, " or "))
			}
			_, err := io.WriteString(cmd.OutOrStdout(), templates[args[0]])
			return err
		},
	}
}
