package job

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/mcmc/mcmc/internal/drawsfile"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/sampler"
)

// A journal keeps one chain in a folder, with its pointwise log-likelihoods if the run keeps those.
type journal struct {
	*runfolder.Chain
	model models.Model
	terms []float64
}

func (j journal) Write(row, point []float64) error {
	if len(j.terms) > 0 {
		j.model.(models.Pointwise).LogLikelihoods(j.terms, point, 0)
	}
	return j.Chain.Write(row, j.terms)
}

func (s Sampling) keepsLogLik(p Problem) bool {
	// This many numbers take about 100 MB.
	const smallEnough = 5_000_000
	if s.LogLik != nil {
		return *s.LogLik && p.observations() > 0
	}
	return !s.None && p.observations() > 0 && p.observations() <= smallEnough/max(1, s.Chains*s.likelyDraws())
}

func (s Sampling) header(p Problem, logLik bool) (header drawsfile.Header, nuts bool) {
	layout := sampler.NewLayout(p.Model, s.options())
	header = drawsfile.Header{Model: p.Family, Algorithm: string(s.Method), Seed: s.Seed, Thin: s.Thin, Statistics: layout.Statistics, Names: layout.Names}
	if logLik {
		header.Observations = p.observations()
	}
	return header, layout.NUTS
}

// runChains runs the chains. Unless the folder is nil, they go on from what it holds and stream their draws to it.
func (s Sampling) runChains(ctx context.Context, p Problem, folder *runfolder.Folder) (*sampler.Result, error) {
	options := s.options()
	if folder == nil {
		return sampler.Run(ctx, p.Model, options)
	}
	var chains []*runfolder.Chain
	header, nuts := s.header(p, folder.Manifest.LogLik)
	for _, header.Chain = range options.ChainIDs() {
		chain := folder.Chain(header, nuts)
		chains = append(chains, chain)
		options.Journals = append(options.Journals, journal{chain, models.Private(p.Model), make([]float64, header.Observations)})
	}
	result, err := sampler.Run(ctx, p.Model, options)
	if errors.Is(err, context.Canceled) {
		err = errors.Join(err, level(chains))
	}
	for _, chain := range chains {
		// A write that ended the run would be told of again here.
		err = cmp.Or(err, chain.Close())
	}
	if err == nil && s.Draws == 0 {
		err = folder.Amend(func(run *runfolder.Run) { run.Draws = result.Length })
	}
	return result, err
}

// level ends the files of interrupted chains at the same length, which other tools need.
func level(chains []*runfolder.Chain) (err error) {
	shortest := math.MaxInt
	for _, chain := range chains {
		shortest = min(shortest, cmp.Or(chain.Draws(), shortest))
	}
	for _, chain := range chains {
		err = cmp.Or(err, chain.Level(shortest))
	}
	return err
}
