package job

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcmc/mcmc/internal/drawsfile"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/sampler"
)

// chainFiles streams a run's draws to its folder. Each chain's goroutine touches only its own part.
type chainFiles struct {
	folder *runfolder.Folder
	chains []chainFile
}

type chainFile struct {
	*drawsfile.Writer
	model models.Model
	terms []float64
	names int
}

func (s Sampling) header(p Problem) drawsfile.Header {
	// This many numbers take about 100 MB.
	const smallEnough = 5_000_000
	header := drawsfile.Header{Model: p.Family, Algorithm: string(s.Method), Seed: s.Seed, Warmup: s.Warmup, Names: sampler.NewLayout(p.Model, s.Options).Names}
	keep := !s.None && p.observations()*s.Chains*s.likelyDraws() <= smallEnough
	if s.LogLik != nil {
		keep = *s.LogLik
	}
	if keep {
		header.Observations = p.observations()
	}
	return header
}

func (s Sampling) createChains(folder *runfolder.Folder, p Problem) (*chainFiles, error) {
	files, header := &chainFiles{folder: folder}, s.header(p)
	for header.Chain = 1; header.Chain <= s.Chains; header.Chain++ {
		writer, err := folder.CreateChain(header)
		if err != nil {
			return nil, files.close(nil, err)
		}
		files.chains = append(files.chains, chainFile{writer, models.Private(p.Model), make([]float64, header.Observations), len(header.Names)})
	}
	return files, nil
}

func (chainFile) Resume(func([]float64)) (sampler.Checkpoint, error) {
	return sampler.Checkpoint{}, nil
}
func (chainFile) Save(sampler.Checkpoint) error { return nil }

func (c chainFile) Write(row, x []float64) error {
	if len(c.terms) > 0 {
		c.model.(models.Pointwise).LogLikelihoods(c.terms, x, 0)
	}
	return c.Writer.Write(row[0], row[len(row)-c.names:], c.terms)
}

// close ends the files at the length that all chains reached. It returns the run's error, or else its own.
func (f *chainFiles) close(result *sampler.Result, runErr error) error {
	var errs []error
	for _, c := range f.chains {
		if result != nil && c.Rows() > len(result.Draws[0][0]) {
			errs = append(errs, c.Truncate(len(result.Draws[0][0])))
		}
		errs = append(errs, c.Close())
	}
	if result != nil {
		errs = append(errs, f.folder.Amend(func(run *runfolder.Run) {
			run.Draws, run.Warmup, run.TargetESS = len(result.Draws[0][0]), result.Warmup, result.Targets.ESS
		}))
		if errors.Is(runErr, context.Canceled) {
			return fmt.Errorf("%w; %s keeps %s of each chain", runErr, f.folder.Path("draws"), count(len(result.Draws[0][0]), "draw"))
		}
	}
	if runErr != nil {
		return runErr
	}
	return errors.Join(errs...)
}
