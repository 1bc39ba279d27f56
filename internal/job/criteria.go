package job

import (
	"context"
	"fmt"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/gridref"
	"github.com/mcmc/mcmc/internal/report"
	"github.com/mcmc/mcmc/models"
)

// Criteria chooses the information criteria.
type Criteria struct {
	// None skips WAIC, LOO and the evidence.
	None bool
	// WBIC asks for that too, which takes a second, tempered fit.
	WBIC bool
}

// scores are the criteria of one fit. Those that it does not have are nil.
type scores struct {
	waic           *diagnostics.WAIC
	loo            *diagnostics.LOO
	evidence, wbic *gridref.Estimate
	warnings       []string
}

// predict fills in WAIC and LOO. A failure is only a warning, since the posterior stands without them.
func (s *scores) predict(ctx context.Context, logLik diagnostics.LogLik) {
	// The Monte Carlo error of elpd does not grow with the observations, so many of those need few draws.
	const mostValues, fewestDraws = 100_000_000, 1000
	waic, loo, err := logLik.Thinned(max(max(mostValues/max(logLik.Observations, 1), fewestDraws)/logLik.Chains, 100)).Criteria(ctx)
	if !s.succeeded("WAIC or LOO", err) {
		return
	}
	s.waic, s.loo = &waic, &loo
	// WAIC's own warning only says to prefer LOO, which stands beside it.
	s.warnings = append(s.warnings, loo.Warnings...)
}

func (s *scores) succeeded(what string, err error) bool {
	if err != nil {
		s.warnings = append(s.warnings, fmt.Sprintf("There is no %s: %v.", what, err))
	}
	return err == nil
}

type criteriaDoc struct {
	ELPDWAIC      number   `json:"elpd_waic"`
	SEWAIC        number   `json:"se_elpd_waic"`
	WAICError     number   `json:"elpd_waic_error"`
	PWAIC         number   `json:"p_waic"`
	WAICPerObs    number   `json:"waic_per_obs"`
	ELPDLOO       number   `json:"elpd_loo"`
	SELOO         number   `json:"se_elpd_loo"`
	PLOO          number   `json:"p_loo"`
	LogEvidence   number   `json:"log_evidence"`
	EvidenceError number   `json:"log_evidence_error"`
	WBIC          number   `json:"wbic"`
	WBICError     number   `json:"wbic_error"`
	PointwiseWAIC []number `json:"pointwise_elpd_waic"`
	// PointwiseError is the numerical error of each term above.
	PointwiseError []number `json:"pointwise_elpd_waic_error,omitempty"`
	PointwiseLOO   []number `json:"pointwise_elpd_loo,omitempty"`
	ParetoK        []number `json:"pareto_k,omitempty"`
}

// addTo puts the criteria in an outcome.
func (s scores) addTo(o *Outcome) {
	o.warn(s.warnings...)
	if s.waic == nil && s.evidence == nil {
		return
	}
	d := &criteriaDoc{
		undefined, undefined, undefined, undefined, undefined, undefined, undefined, undefined,
		undefined, undefined, undefined, undefined, nil, nil, nil, nil,
	}
	if w := s.waic; w != nil {
		d.ELPDWAIC, d.SEWAIC, d.WAICError, d.PWAIC, d.WAICPerObs = number(w.ELPD), number(w.SE), number(w.MCSE), number(w.P), number(w.PerObservation)
		d.PointwiseWAIC, d.PointwiseError = numbers(w.Pointwise), numbers(w.PointwiseMCSE)
		o.figures = append(o.figures, w.String())
	}
	if l := s.loo; l != nil {
		d.ELPDLOO, d.SELOO, d.PLOO, d.PointwiseLOO, d.ParetoK = number(l.ELPD), number(l.SE), number(l.P), numbers(l.Pointwise), numbers(l.ParetoK)
		o.figures = append(o.figures, l.String())
	}
	if e := s.evidence; e != nil {
		d.LogEvidence, d.EvidenceError = number(e.Value), number(e.Error)
		o.figures = append(o.figures, fmt.Sprintf("log_evidence %.3f (numerical error %.2g, higher is better)", e.Value, e.Error))
	}
	if e := s.wbic; e != nil {
		d.WBIC, d.WBICError = number(e.Value), number(e.Error)
		o.figures = append(o.figures, fmt.Sprintf("wbic %.2f (numerical error %.2g, lower is better)", e.Value, e.Error))
	}
	o.document.Criteria = d
}

func (s scores) section(lines []string) report.Section {
	section := report.Section{Title: "How well the model predicts", Text: lines}
	if s.loo != nil {
		section.Figures = []models.Figure{report.ParetoK(s.loo.ParetoK, s.loo.ParetoLimit)}
	}
	return section
}
