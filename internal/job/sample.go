package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/sampler"
)

// Sampling says how to sample a problem.
type Sampling struct {
	sampler.Options
	Criteria
	// LogLik says whether saved draws hold the pointwise log-likelihoods. Nil keeps them while that stays small.
	LogLik *bool
}

// Run samples a problem.
func Run(ctx context.Context, p Problem, s Sampling, to Destination) (*Outcome, error) {
	return to.keep(s.plan("run", p), func(folder *runfolder.Folder) (*Outcome, error) {
		f, err := s.sample(ctx, p, folder)
		if err != nil {
			return nil, err
		}
		return f.Outcome, nil
	})
}

func (s Sampling) plan(command string, p Problem) runfolder.Plan {
	plan := p.plan(command, s.Criteria)
	plan.Run.Seed, plan.Run.Sampler, plan.Run.Chains, plan.Run.Draws = s.Seed, string(s.Method), s.Chains, s.Draws
	plan.Run.Warmup = s.Warmup
	plan.Bytes += int64(s.Chains) * s.header(p).Size(s.likelyDraws())
	return plan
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
	options := s.Options
	var files *chainFiles
	if folder != nil {
		var err error
		if files, err = s.createChains(folder, p); err != nil {
			return nil, err
		}
		for _, c := range files.chains {
			options.Journals = append(options.Journals, c)
		}
	}
	result, err := sampler.Run(ctx, p.Model, options)
	if files != nil {
		err = files.close(result, err)
	}
	if err != nil {
		return nil, err
	}
	return s.interpret(ctx, p, result)
}

// interpret scores a sampler's result and sets it out.
func (s Sampling) interpret(ctx context.Context, p Problem, result *sampler.Result) (*fit, error) {
	o := diagnosed(result.Names, result.Draws, result.Summaries, result.Verdict, result.Targets)
	o.method = fmt.Sprintf("%s, seed %d, sampler %s", o.method, s.Seed, s.Method)
	if result.Description != "" {
		o.method += ": " + result.Description
	}
	o.document.Seed, o.document.Sampler = &s.Seed, string(s.Method)
	if !result.Verdict.Converged {
		o.Verdict.Reason += " " + s.advice(o.document.Draws)
	}

	var sc scores
	if !s.None && p.caveat() == "" {
		if logLik, err := result.LogLik(); err == nil {
			sc.predict(ctx, logLik)
		}
		if evidence, se, err := result.LogEvidence(ctx); !errors.Is(err, sampler.ErrTooManyParameters) && sc.succeeded("log evidence", err) {
			sc.evidence = &gridref.Estimate{Value: evidence, Error: se}
		}
		if s.WBIC {
			quiet := s.Options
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

// diagnosed returns an outcome with the table of parameters and the verdict of any chains.
func diagnosed(names []string, draws []diagnostics.Draws, summaries []diagnostics.Summary, v diagnostics.Verdict, targets diagnostics.Targets) *Outcome {
	o := &Outcome{Verdict: report.Verdict{Trusted: v.Converged, Headline: "Converged.", Warnings: v.Warnings}}
	o.document.Chains, o.document.Draws = len(draws[0]), len(draws[0][0])
	o.method = count(o.document.Chains, "chain") + " of " + count(o.document.Draws, "draw")
	rhat, ess := format.Fixed(v.MaxRHat, 3), format.Fixed(math.Floor(min(v.MinESSBulk, cmp.Or(nanToZero(v.MinESSTail), v.MinESSBulk))), 0)
	o.Verdict.Reason = fmt.Sprintf("R-hat is at most %s, and every effective sample size at least %s.", rhat, ess)
	if !v.Converged {
		o.Verdict.Headline = "Not converged: do not trust these figures."
		o.Verdict.Reason = fmt.Sprintf("The worst R-hat is %s (limit %g) and the least effective sample size %s (limit %s).", rhat, targets.RHat, ess, format.Number(targets.ESS))
	}

	table := newTable("parameters", "Parameters", "name", "mean", "sd", "5%", "50%", "95%", "mcse", "ess_bulk", "ess_tail", "rhat")
	for i, s := range summaries {
		table.add(names[i], s.Mean, s.SD, s.Q5, s.Q50, s.Q95, s.MCSEMean, math.Round(s.ESSBulk), math.Round(s.ESSTail), s.RHat)
		o.document.Parameters = append(o.document.Parameters, parameterDoc{
			Name: names[i], Mean: number(s.Mean), SD: number(s.SD), Q5: number(s.Q5), Q50: number(s.Q50), Q95: number(s.Q95),
			MCSEMean: number(s.MCSEMean), ESSBulk: number(s.ESSBulk), ESSTail: number(s.ESSTail), RHat: number(s.RHat),
			MAD: new(number(s.MAD)), ESSMean: new(number(s.ESSMean)), MCSESD: new(number(s.MCSESD)), MCSEQ5: new(number(s.MCSEQ5)),
		})
	}
	o.tables = append(o.tables, table.Table)
	return o
}

func nanToZero(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}
