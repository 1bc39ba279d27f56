package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/internal/drawsfile"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/sampler"
)

// Summary diagnoses a run folder, or draws files from any tool.
func Summary(ctx context.Context, families []models.Family, paths []string, criteria Criteria) (*Outcome, error) {
	f, err := open(ctx, families, paths, !criteria.None)
	if err != nil {
		return nil, err
	}
	return f.Outcome, nil
}

// Report draws a run folder's report again.
func Report(ctx context.Context, families []models.Family, dir string) (*Outcome, error) {
	folder, err := runfolder.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	o, err := redo(ctx, families, folder)
	if err != nil {
		return nil, err
	}
	for _, name := range folder.Manifest.Parts {
		if _, err := Report(ctx, families, folder.Path(name)); err != nil {
			return nil, err
		}
	}
	return o, o.draw(folder)
}

// redo returns a folder's outcome. It repeats all that is quick or deterministic, and no sampling.
func redo(ctx context.Context, families []models.Family, folder *runfolder.Folder) (*Outcome, error) {
	m := folder.Manifest
	if m.Command == "compare" {
		return savedComparison(folder)
	}
	p, err := rebuild(families, folder)
	if err != nil {
		return nil, err
	}
	s, q := savedOptions(m, !m.NoCriteria)
	if m.Cases > 0 {
		d, err := savedDocument(folder)
		if err != nil || len(d.Calibration) == 0 {
			return nil, errors.Join(errors.New("the folder holds no ranks"), err)
		}
		return calibrated(p, s, d.Calibration), nil
	}
	f, err := refit(ctx, p, folder, !m.NoCriteria)
	if err != nil {
		return nil, err
	}
	if m.Command != "check" {
		return f.Outcome, nil
	}
	exact, grid, err := q.integrate(ctx, p)
	if err != nil {
		return nil, err
	}
	return confront(f, exact, grid), nil
}

func savedComparison(folder *runfolder.Folder) (*Outcome, error) {
	d, err := savedDocument(folder)
	if err != nil || len(d.Models) < 2 {
		return nil, errors.Join(errors.New("the comparison did not finish; give its model folders to mcmc compare"), err)
	}
	o := &Outcome{title: comparisonTitle, setting: d.Setting, method: d.Method, answer: d.Answer, document: d}
	o.Verdict.Trusted, o.Verdict.Headline, o.Verdict.Reason, o.Verdict.Warnings = d.Converged, d.Verdict, d.Reason, d.Warnings
	o.setRanking()
	return o, nil
}

func savedDocument(folder *runfolder.Folder) (d document, err error) {
	content, err := folder.ReadFile(runfolder.SummaryJSON)
	if err != nil {
		return d, err
	}
	if err := json.Unmarshal(content, &d); err != nil {
		return d, fmt.Errorf("%s: %w", folder.Path(runfolder.SummaryJSON), err)
	}
	return d, nil
}

var errUnknownModel = errors.New("which this version does not have")

func rebuild(families []models.Family, folder *runfolder.Folder) (Problem, error) {
	m := folder.Manifest
	i := slices.IndexFunc(families, func(f models.Family) bool { return f.Name == m.Model })
	if i < 0 {
		return Problem{}, fmt.Errorf("the run is of the model %q, %w", m.Model, errUnknownModel)
	}
	p, err := NewProblem(families[i], folder.Settings)
	if err != nil {
		return p, err
	}
	if !slices.Equal(m.Parameters, p.columns()) || m.Truth != nil && len(m.Truth) != models.Dimension(p.Model.Params()) {
		return p, fmt.Errorf("%s: the manifest's parameters are not those of %s", folder.Path(""), p)
	}
	p.Truth = m.Truth
	return p, nil
}

func savedOptions(m runfolder.Manifest, withCriteria bool) (Sampling, Quadrature) {
	criteria := Criteria{None: !withCriteria, WBIC: m.WBIC}
	options := sampler.Options{Method: sampler.Method(m.Sampler), Chains: m.Chains, Warmup: m.Warmup, Seed: m.Seed, Targets: diagnostics.Targets{ESS: m.TargetESS}}
	return Sampling{Options: options, Criteria: criteria}, Quadrature{gridref.Options{Nodes: m.Nodes, Tolerance: m.Tolerance}, criteria}
}

// refit returns the fit that a folder holds: from its draws, or by integrating again.
func refit(ctx context.Context, p Problem, folder *runfolder.Folder, withCriteria bool) (*fit, error) {
	s, q := savedOptions(folder.Manifest, withCriteria)
	if folder.Manifest.Command == "grid" {
		f, _, err := q.integrate(ctx, p)
		return f, err
	}
	draws, err := folder.ReadDraws()
	if err != nil {
		return nil, err
	}
	result, err := sampler.FromSaved(p.Model, sampler.Saved{Values: byChain(draws.Params), Length: draws.Length, Stride: 1}, s.Options)
	if err != nil {
		return nil, err
	}
	result.Verdict.Warnings = append(result.Verdict.Warnings, draws.Warnings...)
	s.Draws = draws.Length
	return s.interpret(ctx, p, result)
}

// open reads one fit: a run folder, a folder of draws files, or the files themselves.
func open(ctx context.Context, families []models.Family, paths []string, withCriteria bool) (*fit, error) {
	read := func() (*drawsfile.Draws, error) { return drawsfile.Read(paths...) }
	if info, err := os.Stat(paths[0]); err == nil && info.IsDir() {
		if len(paths) > 1 {
			return nil, fmt.Errorf("%s is a folder, so give it alone", paths[0])
		}
		if _, err := os.Stat(filepath.Join(paths[0], "manifest.json")); errors.Is(err, fs.ErrNotExist) {
			read = func() (*drawsfile.Draws, error) { return readFolder(paths[0]) }
		} else {
			folder, err := runfolder.Open(paths[0])
			if err != nil {
				return nil, err
			}
			defer folder.Close()
			if m := folder.Manifest; m.Command == "compare" || m.Cases > 0 {
				return nil, fmt.Errorf("%s holds several fits; see its %s, or name the folder of one", paths[0], runfolder.SummaryText)
			}
			if p, err := rebuild(families, folder); err == nil {
				return refit(ctx, p, folder, withCriteria)
			} else if !errors.Is(err, errUnknownModel) {
				return nil, err
			}
			read = folder.ReadDraws
		}
	}
	draws, err := read()
	if err != nil {
		return nil, err
	}
	return foreignFit(ctx, nameOf(paths), draws, withCriteria)
}

func readFolder(dir string) (*drawsfile.Draws, error) {
	paths, err := fs.Glob(os.DirFS(dir), "*.[cC][sS][vV]")
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("%s is not a run folder, and holds no CSV files", dir)
	}
	for i, name := range paths {
		paths[i] = filepath.Join(dir, name)
	}
	return drawsfile.Read(paths...)
}

func nameOf(paths []string) string {
	if len(paths) > 1 {
		return fmt.Sprintf("%s and %d more", paths[0], len(paths)-1)
	}
	return filepath.Clean(paths[0])
}
