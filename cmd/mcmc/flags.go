package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcmc/mcmc/internal/job"
	"github.com/mcmc/mcmc/sampler"
)

const defaultSeed = 1

func addCriteriaFlags(flags *pflag.FlagSet, c *job.Criteria) {
	flags.BoolVar(&c.None, "no-criteria", false, "skip WAIC, LOO and the evidence")
	flags.BoolVar(&c.WBIC, "wbic", c.WBIC, "also compute WBIC, which takes a second, tempered fit")
}

// samplingFlags say how to sample.
type samplingFlags struct {
	job.Sampling
	logLik bool
}

func samplerNames() (names []string) {
	for _, method := range sampler.Methods() {
		names = append(names, string(method))
	}
	return names
}

func (f *samplingFlags) add(cmd *cobra.Command) {
	flags := cmd.PersistentFlags()
	flags.StringVar((*string)(&f.Method), "sampler", string(sampler.Auto), "the sampler's `name`: "+strings.Join(samplerNames(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("sampler", cobra.FixedCompletions(samplerNames(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	flags.IntVar(&f.Chains, "chains", sampler.DefaultChains, "the `number` of chains")
	flags.IntVar(&f.Draws, "draws", 0, "the `number` of draws in each chain (default: until R-hat <= 1.01 and bulk and tail ESS >= 1,000)")
	flags.IntVar(&f.MaxDraws, "max-draws", sampler.DefaultMaxDraws, "without --draws, give up at this `number` of draws in each chain")
	flags.IntVar(&f.Warmup, "warmup", 0, "the `number` of iterations that tune each chain (default: the sampler's own)")
	flags.IntVar(&f.Thin, "thin", 1, "the `number` of steps from one draw to the next")
	flags.Uint64Var(&f.Seed, "seed", defaultSeed, "the `number` that fixes every draw")
	flags.DurationVar(&f.CheckpointEvery, "checkpoint-every", sampler.DefaultCheckpointEvery, "with --out, the most `time` that a kill may cost a chain")
	flags.BoolVar(&f.logLik, "log-lik", false, "keep pointwise log-likelihoods in saved draws, or not with =false (default: while they are few)")
}

// sampling checks the flags, and starts progress bars that the caller stops.
func (f *samplingFlags) sampling(cmd *cobra.Command, unit string) (s job.Sampling, stop func(), err error) {
	s = f.Sampling
	if s.Method = sampler.Method(strings.ToLower(string(s.Method))); !slices.Contains(sampler.Methods(), s.Method) {
		return s, nil, usagef("--sampler must be one of %s, not %q", strings.Join(samplerNames(), ", "), f.Method)
	}
	if err := cmp.Or(
		inRange(cmd, "chains", 1, sampler.MaxChains), inRange(cmd, "draws", 1, sampler.MaxLength), inRange(cmd, "thin", 1, sampler.MaxThin),
		inRange(cmd, "max-draws", 1, sampler.MaxLength), inRange(cmd, "warmup", 1, sampler.MaxWarmup),
	); err != nil {
		return s, nil, err
	}
	if s.CheckpointEvery <= 0 {
		return s, nil, usagef("--checkpoint-every must be above zero, such as 30s or 5m")
	}
	if cmd.Flags().Changed("log-lik") {
		s.LogLik = &f.logLik
	}
	s.OnProgress, stop = showProgress(cmd.ErrOrStderr(), unit)
	return s, stop, nil
}

// checkChainID checks that flag, if it was given, against the number of tasks and the destination.
func checkChainID(cmd *cobra.Command, tasks int, to job.Destination) error {
	switch {
	case !cmd.Flags().Changed("chain-id"):
		return nil
	case to.Dir == "":
		return usagef("--chain-id needs --out, the folder that the tasks share")
	case to.Overwrite:
		return usagef("--chain-id does not go with --overwrite, since each task would replace the others' work")
	}
	return inRange(cmd, "chain-id", 1, tasks)
}
