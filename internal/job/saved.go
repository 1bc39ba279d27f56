package job

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/internal/drawsfile"
	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/sampler"
)

// Summary diagnoses a run folder, or draws files from any tool.
func Summary(ctx context.Context, families []models.Family, paths []string, criteria Criteria) (*Outcome, error) {
	if folder, err := runfolder.Open(paths[0]); err == nil {
		defer folder.Close()
		if len(paths) == 1 && holdsSeveral(folder.Manifest) {
			return redo(ctx, families, folder)
		}
	}
	f, err := open(ctx, families, paths, !criteria.None)
	if err != nil {
		return nil, err
	}
	return f.Outcome, nil
}

func holdsSeveral(m runfolder.Manifest) bool { return m.Command == "compare" || m.Cases > 0 }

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
		if err := reportPart(ctx, families, folder, name); err != nil {
			return nil, err
		}
	}
	return o, o.draw(folder)
}

// reportPart opens the part through its folder, so that no link leads a report out of that.
func reportPart(ctx context.Context, families []models.Family, folder *runfolder.Folder, name string) error {
	part, err := folder.OpenPart(name)
	if err != nil {
		return err
	}
	defer part.Close()
	o, err := redo(ctx, families, part)
	if err != nil {
		return err
	}
	return o.draw(part)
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
	if m.Cases > 0 {
		s, _ := savedOptions(m, false)
		return s.savedCalibration(p, folder)
	}
	f, err := refit(ctx, p, folder, !m.NoCriteria)
	if err != nil {
		return nil, err
	}
	return outcomeOf(ctx, f, m)
}

// outcomeOf returns what a manifest's command makes of its fit.
func outcomeOf(ctx context.Context, f *fit, m runfolder.Manifest) (*Outcome, error) {
	if m.Command != "check" {
		return f.Outcome, nil
	}
	_, q := savedOptions(m, !m.NoCriteria)
	exact, grid, err := q.integrate(ctx, f.Problem)
	if err != nil {
		return nil, err
	}
	return confront(f, exact, grid), nil
}

func savedComparison(folder *runfolder.Folder) (*Outcome, error) {
	d, err := savedDocument(folder)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(d.Models) < 2 {
		return nil, fmt.Errorf("the comparison in %s has not finished; %s", folder.Path(""), comparisonAdvice(folder.Manifest))
	} else if err != nil {
		return nil, err
	}
	o := &Outcome{title: comparisonTitle, setting: d.Setting, method: d.Method, answer: d.Answer, document: d}
	o.Verdict.Trusted, o.Verdict.Headline, o.Verdict.Reason, o.Verdict.Warnings = d.Converged, d.Verdict, d.Reason, d.Warnings
	o.setRanking()
	return o, nil
}

func comparisonAdvice(m runfolder.Manifest) string {
	if len(m.Parts) == 0 {
		return "run it again"
	}
	return fmt.Sprintf("resume the model folders that it began (%s), run any other models, and give them all to mcmc compare", strings.Join(m.Parts, ", "))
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
	options := sampler.Options{
		Method: sampler.Method(m.Sampler), Chains: cmp.Or(m.Chains, m.CaseChains), MaxDraws: m.MaxDraws, Warmup: m.Warmup, Thin: m.Thin, Seed: m.Seed,
	}
	if m.MaxDraws == 0 {
		options.Draws = m.Draws
	}
	return Sampling{Options: options, Criteria: criteria}, Quadrature{gridref.Options{Nodes: m.Nodes, Tolerance: m.Tolerance}, criteria}
}

// refit returns the fit that a folder holds: from its draws, or by integrating again.
func refit(ctx context.Context, p Problem, folder *runfolder.Folder, withCriteria bool) (*fit, error) {
	s, q := savedOptions(folder.Manifest, withCriteria)
	if folder.Manifest.Command == "grid" {
		f, _, err := q.integrate(ctx, p)
		return f, err
	}
	draws, err := folder.ReadDraws(drawsfile.Selection{Stride: sampler.NewLayout(p.Model, s.options()).Stride})
	if err != nil {
		return nil, err
	}
	saved := sampler.Saved{Values: byChain(draws.Params), LogDensity: draws.Sampler[0].Chains, Length: draws.Span, Stride: draws.Stride}
	if saved.Chains, err = folder.Accounts(draws); err != nil {
		return nil, err
	}
	result, err := sampler.FromSaved(p.Model, saved, s.options())
	if err != nil {
		return nil, err
	}
	f, err := s.interpret(ctx, p, result)
	if err != nil {
		return nil, err
	}
	if f.lacks(folder, draws.Lacking); draws.Lacking != "" {
		f.Verdict.Reason = fmt.Sprintf("In the %s of %s so far, the worst R-hat is %s.",
			count(draws.Chains, "chain"), count(draws.Span, "draw"), format.Fixed(result.Verdict.MaxRHat, 3))
	}
	return f, nil
}
