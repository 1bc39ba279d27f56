package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/sampler"
)

// Sampling says how to sample a problem.
type Sampling struct {
	sampler.Options
	Criteria
	// LogLik says whether saved draws hold the pointwise log-likelihoods. Nil keeps them while that stays small.
	LogLik *bool
}

// Run samples a problem. With a ChainID it runs that chain of a run whose folder other processes share.
func Run(ctx context.Context, p Problem, s Sampling, to Destination) (*Outcome, error) {
	return to.share(s.plan("run", p), s.ChainID, func(folder *runfolder.Folder) (*Outcome, error) {
		sample := s.sample
		if s.ChainID > 0 {
			sample = s.goOn
		}
		f, err := sample(ctx, p, folder)
		if err != nil {
			return nil, err
		}
		return f.Outcome, nil
	})
}

// options are the same with and without a folder, so that the results are too.
func (s Sampling) options() sampler.Options {
	options := s.Options
	options.BoundMemory = true
	return options
}

func (s Sampling) plan(command string, p Problem) runfolder.Plan {
	plan := p.plan(command, s.Criteria)
	s.record(&plan.Run)
	plan.Run.Chains, plan.Run.LogLik = s.Chains, s.keepsLogLik(p)
	header, _ := s.header(p, plan.Run.LogLik)
	plan.Bytes += int64(s.Chains) * header.Size(s.likelyDraws())
	return plan
}

// record is the reverse of savedOptions.
func (s Sampling) record(run *runfolder.Run) {
	run.Seed, run.Sampler, run.Draws, run.MaxDraws, run.Warmup = s.Seed, string(s.Method), s.Draws, s.openLength(), s.Warmup
	if s.Thin > 1 {
		run.Thin = s.Thin
	}
}

// likelyDraws guesses the length of a chain.
func (s Sampling) likelyDraws() int {
	if s.Method == sampler.Auto {
		return cmp.Or(s.Draws, 2000)
	}
	return cmp.Or(s.Draws, 20_000)
}

// sample runs the chains, and streams their draws to a folder unless it is nil.
func (s Sampling) sample(ctx context.Context, p Problem, folder *runfolder.Folder) (*fit, error) {
	result, err := s.runChains(ctx, p, folder)
	if err != nil {
		return nil, err
	}
	return s.interpret(ctx, p, result)
}

// interpret scores a sampler's result and sets it out.
func (s Sampling) interpret(ctx context.Context, p Problem, result *sampler.Result) (*fit, error) {
	o := diagnosed(result.Names, result.Draws, result.Summaries, result.Verdict, result.Targets)
	o.document.Draws, o.method = result.Length, fmt.Sprintf("%s, seed %d, sampler %s", s.extent(result), s.Seed, s.Method)
	if result.Description != "" {
		o.method += ": " + result.Description
	}
	o.document.Seed, o.document.Sampler = &s.Seed, string(s.Method)
	o.document.Stride, o.document.Divergences = result.Stride, result.Divergences
	if !result.Mixed {
		o.Verdict.Reason += " " + s.advice(result.Length)
	} else if !result.Verdict.Converged {
		o.Verdict.Headline, o.Verdict.Reason = biasedHeadline, result.Verdict.Warnings[0]
	}

	var sc scores
	if !s.None && p.caveat() == "" {
		if logLik, err := result.LogLik(); err == nil {
			sc.predict(ctx, logLik)
		}
		if !models.Exchangeable(p.Model) && !models.HasImproperPrior(p.Model) {
			if evidence, se, err := result.LogEvidence(ctx); !errors.Is(err, sampler.ErrTooManyParameters) && sc.succeeded("log evidence", err) {
				sc.evidence = &gridref.Estimate{Value: evidence, Error: se}
			}
		}
		if s.WBIC {
			quiet := s.options()
			quiet.OnProgress = nil
			if wbic, mcse, err := sampler.WBIC(ctx, p.Model, quiet); sc.succeeded("WBIC", err) {
				sc.wbic = &gridref.Estimate{Value: wbic, Error: mcse}
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return newFit(p, o, report.Fit{Draws: result.Draws, Summaries: result.Summaries, Posterior: result.Posterior()}, sc), nil
}

// extent says how many draws were made, and which of them the figures are of.
func (s Sampling) extent(result *sampler.Result) string {
	text := count(len(result.Draws[0]), "chain") + " of " + count(result.Length, "draw")
	if s.Thin > 1 {
		text += fmt.Sprintf(", %s steps apart", format.Count(s.Thin))
	}
	if result.Stride > 1 {
		text += fmt.Sprintf(" (figures from 1 in %s)", format.Count(result.Stride))
	}
	return text
}

// advice says what to try after a run of some length has failed.
func (s Sampling) advice(draws int) string {
	switch {
	case s.Method != sampler.Auto:
		return "Try --sampler auto, which crosses between modes, or more --draws."
	case s.Draws > 0:
		return "Try more --draws, or leave that flag out to run until the chains converge."
	}
	return fmt.Sprintf("The budget of %s draws a chain ran out. Try a longer --warmup, a larger --max-draws, or tighter priors.", format.Count(draws))
}
