package job

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/sampler"
)

// Pending is returned, in place of an outcome, by a task that is done while others of its run are not.
type Pending struct{ Message string }

func (p Pending) Error() string { return p.Message }

// Resume goes on with the run in a folder. Of the options it takes only Draws or MaxDraws,
// to make the run longer, ChainID, to do one task of it, CheckpointEvery and OnProgress.
func Resume(ctx context.Context, families []models.Family, from Destination, asked sampler.Options) (*Outcome, error) {
	folder, err := runfolder.Reopen(from.Dir, asked.ChainID, from.Version)
	if err != nil {
		return nil, err
	}
	p, s, err := resumed(families, folder, asked)
	if err != nil {
		folder.Close()
		return nil, err
	}
	return finish(folder, asked.ChainID, func(*runfolder.Folder) (*Outcome, error) {
		if folder.Manifest.Cases > 0 {
			return s.calibrate(ctx, p, folder.Manifest.Cases, folder.Manifest.Tasks, folder)
		}
		f, err := s.goOn(ctx, p, folder)
		if err != nil {
			return nil, err
		}
		return outcomeOf(ctx, f, folder.Manifest)
	})
}

// resumed returns what is left to do in a folder.
func resumed(families []models.Family, folder *runfolder.Folder, asked sampler.Options) (p Problem, s Sampling, err error) {
	m, dir := folder.Manifest, folder.Path("")
	s, _ = savedOptions(m, !m.NoCriteria)
	s.ChainID, s.CheckpointEvery, s.OnProgress = asked.ChainID, asked.CheckpointEvery, asked.OnProgress
	lengthened := asked.Draws > 0 || asked.MaxDraws > 0
	if lengthened {
		s.Draws, s.MaxDraws = asked.Draws, asked.MaxDraws
	}
	switch {
	case m.Command == "compare":
		err = fmt.Errorf("%s holds a comparison; %s", dir, comparisonAdvice(m))
	case m.Chains == 0 && m.Tasks == 0:
		err = fmt.Errorf("%s holds no chains, so there is nothing to resume", dir)
	case m.Cases > 0 && lengthened:
		err = fmt.Errorf("%s holds a calibration, whose cases must all have the same number of draws", dir)
	case m.Cases == 0 && s.ChainID > 0 && s.Draws == 0:
		err = fmt.Errorf("the run in %s goes on until it converges, which one chain cannot tell; give --draws", dir)
	default:
		p, err = rebuild(families, folder)
	}
	return p, s, err
}

// goOn samples in a folder that may hold part of the run already. If it runs only one of
// the chains, then the fit is of them all, or it is [Pending].
func (s Sampling) goOn(ctx context.Context, p Problem, folder *runfolder.Folder) (*fit, error) {
	header, _ := s.header(p, folder.Manifest.LogLik)
	if more := s.Draws - folder.Manifest.Draws; more > 0 {
		if err := folder.CheckRoom(int64(len(s.ChainIDs())) * header.Size(more)); err != nil {
			return nil, err
		}
	}
	if err := folder.Lengthen(s.Draws, s.openLength()); err != nil {
		return nil, err
	}
	if s.ChainID == 0 {
		return s.sample(ctx, p, folder)
	}
	if _, err := s.runChains(ctx, p, folder); err != nil {
		return nil, err
	}
	// Each task saves before it looks, so the last to finish sees that all have.
	if lacking, err := folder.Unsaved(); err != nil {
		return nil, err
	} else if lacking != "" {
		return nil, Pending{fmt.Sprintf("Chain %d of %d is done. In %s, %s.", s.ChainID, s.Chains, folder.Path(""), lacking)}
	}
	return refit(ctx, p, folder, !s.None)
}

// openLength returns the most draws of a run that goes on until it converges, and zero for one of fixed length.
func (s Sampling) openLength() int {
	if s.Draws > 0 {
		return 0
	}
	return cmp.Or(s.MaxDraws, sampler.DefaultMaxDraws)
}

// lacks says that an outcome is of only part of its run, unless what is lacking is empty.
func (o *Outcome) lacks(folder *runfolder.Folder, lacking string) {
	if lacking == "" {
		return
	}
	o.Verdict.Trusted, o.Verdict.Headline, o.exports = false, "Unfinished: these figures are of part of the run.", nil
	o.Verdict.Warnings = append([]string{fmt.Sprintf("The run in %s is not whole: %s. If it has stopped, %s goes on with it.",
		folder.Path(""), lacking, resumeCommand(folder, 0))}, o.Verdict.Warnings...)
}

func resumeCommand(folder *runfolder.Folder, task int) string {
	if task > 0 {
		return fmt.Sprintf("'mcmc run --resume %s --chain-id %d'", folder.Path(""), task)
	}
	return fmt.Sprintf("'mcmc run --resume %s'", folder.Path(""))
}
