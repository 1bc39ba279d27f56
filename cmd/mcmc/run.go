package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcmc/mcmc/internal/job"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run {MODEL | --resume FOLDER}",
		Short: "sample a model's posterior",
		Example: `  mcmc run profile --chains 4
  mcmc run spline --spec mine.toml --data payments.csv --out results
  mcmc run --resume results --draws 50000
  mcmc run profile --chains 4 --chain-id 3 --draws 10000 --out shared`,
	}
	var output outputFlags
	var flags samplingFlags
	output.add(cmd.PersistentFlags())
	flags.add(cmd)
	addCriteriaFlags(cmd.PersistentFlags(), &flags.Criteria)
	cmd.PersistentFlags().IntVar(&flags.ChainID, "chain-id", 0, "run only the chain of this `number`, counting from 1, in a folder that the others share")
	resume := cmd.PersistentFlags().String("resume", "", "go on with the run in this `folder`, or extend it to more --draws")
	addOneModel(cmd, func(cmd *cobra.Command, p job.Problem) error {
		if cmd.Flags().Changed("resume") {
			return errResumeWithModel
		} else if err := checkChainID(cmd, flags.Chains, output.to); err != nil {
			return err
		} else if flags.ChainID > 0 && flags.Draws == 0 {
			return usagef("--chain-id needs --draws, since one chain cannot tell when the run has converged")
		}
		sampling, stop, err := flags.sampling(cmd, "draws")
		if err != nil {
			return err
		}
		outcome, err := job.Run(cmd.Context(), p, sampling, output.to)
		stop()
		return output.print(cmd, outcome, err)
	})
	withoutModel := cmd.RunE
	// A mistyped flag must not pass unseen with --resume, nor hide a mistyped model.
	cmd.FParseErrWhitelist.UnknownFlags = false
	cmd.SetFlagErrorFunc(func(failed *cobra.Command, err error) error {
		if args := failed.Flags().Args(); failed == cmd && len(args) > 0 {
			return withoutModel(cmd, args)
		}
		return badFlag(failed, err)
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("resume") {
			return withoutModel(cmd, args)
		} else if len(args) > 0 {
			return errResumeWithModel
		}
		output.to.Dir = *resume
		return resumeRun(cmd, &flags, &output)
	}
	return cmd
}

var errResumeWithModel = usagef("--resume takes the model from its folder, so name none")

func resumeRun(cmd *cobra.Command, flags *samplingFlags, output *outputFlags) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"resume", "draws", "max-draws", "chain-id", "checkpoint-every", "json"}, flag.Name) {
			err = usagef("--%s does not go with --resume, which takes the run's settings from its folder", flag.Name)
		}
	})
	if err = cmp.Or(err, inRange(cmd, "chain-id", 1, job.MostTasks)); err != nil {
		return err
	}
	sampling, stop, err := flags.sampling(cmd, "")
	if err != nil {
		return err
	}
	if !cmd.Flags().Changed("max-draws") {
		sampling.MaxDraws = 0
	}
	outcome, err := job.Resume(cmd.Context(), families(), output.to, sampling.Options)
	stop()
	return output.print(cmd, outcome, err)
}
