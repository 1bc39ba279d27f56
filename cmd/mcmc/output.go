package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/job"
)

// outputFlags say what to do with an outcome.
type outputFlags struct {
	json bool
	to   job.Destination
}

func (f *outputFlags) addJSON(flags *pflag.FlagSet) {
	flags.BoolVar(&f.json, "json", false, "print one JSON object in place of tables")
}

func (f *outputFlags) add(flags *pflag.FlagSet) {
	f.addJSON(flags)
	f.to.Version = version
	flags.StringVar(&f.to.Dir, "out", "", "keep the run and its report in this `folder`")
	flags.BoolVar(&f.to.Overwrite, "overwrite", false, "replace an earlier run in that folder")
}

// print writes a job's result, or passes on its error.
func (f *outputFlags) print(cmd *cobra.Command, o *job.Outcome, err error) error {
	if pending, ok := errors.AsType[job.Pending](err); ok {
		return f.printPending(cmd, pending)
	} else if err != nil {
		return err
	}
	for _, warning := range o.Verdict.Warnings {
		cmd.PrintErrln("Warning:", format.Plain(warning))
	}
	write := o.WriteText
	if f.json {
		write = o.WriteJSON
	}
	if err := write(cmd.OutOrStdout()); err != nil {
		return err
	}
	if o.Report != "" {
		cmd.PrintErrln("Report:", o.Report)
	}
	if !o.Verdict.Trusted {
		return errUntrusted
	}
	return nil
}

func (f *outputFlags) printPending(cmd *cobra.Command, p job.Pending) error {
	if f.json {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]string{"pending": p.Message})
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), format.Plain(p.Message))
	return err
}
