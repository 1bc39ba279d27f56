package spline

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/models"
)

// reference is testdata/spline/expected.json, which make.R beside it writes.
type reference struct {
	Curves []struct {
		Points   [][2]float64
		DF       float64
		X, Exact []float64
	}
	Posteriors map[string]struct {
		Mean, SD, Mode float64
		LogEvidence    float64 `json:"log_evidence"`
		Raw            struct {
			Mode                float64
			Income, Probability []float64
		} `json:"raw_weights"`
	}
}

func readReference(t *testing.T) (r reference) {
	t.Helper()
	content, err := os.ReadFile("../../testdata/spline/expected.json")
	if err == nil {
		err = json.Unmarshal(content, &r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// Variations on the example.
const (
	withFee    = "\n[shift]\nname = \"fee\"\nunit = \"yen\"\npoints = [[-3000, 5], [0, 10], [2000, 2]]\n"
	shareCurve = "[[0, 10], [20, 100], [50, 50], [80, 30], [100, 10]]\ndf = 4"
	// gappedCurve dips below zero in the middle, and ends at zero.
	gappedCurve = "[[0, 10], [15, 100], [40, 0], [60, 0], [85, 60], [100, 0]]"
	shiftOnly   = "[data]\nname = \"payment\"\nvalues = [3, 4.5, 7]\n[likelihood]\npoints = [[-5, 0], [0, 10], [5, 1]]\n[shift]\npoints = [[-20, 1], [20, 3]]\n"
)

func edit(spec, old, replacement string) string {
	if !strings.Contains(spec, old) {
		panic("the spec lacks " + old)
	}
	return strings.Replace(spec, old, replacement, 1)
}

func grouped(spec string) string   { return edit(spec, "[data]", "[data]\ngroup = \"age\"") }
func uncertain(spec string) string { return edit(spec, "df = 4", "df = 4\nuncertainty = 0.4") }
func gapped(spec string) string    { return edit(spec, shareCurve, gappedCurve) }

// settings takes the content of the spec, the data and the prior, or as many as are given and not empty.
func settings(contents ...string) models.Settings {
	s := models.Settings{Values: map[string]string{}, Files: map[string]models.File{}}
	for i, content := range contents {
		if name := []string{"spec.toml", "data.csv", "prior.toml"}[i]; content != "" {
			s.Files[strings.Split(name, ".")[0]] = models.File{Name: name, Content: []byte(content)}
		}
	}
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func mustBuild(t testing.TB, contents ...string) *model {
	t.Helper()
	m, err := Family().Build(settings(contents...))
	if err != nil {
		t.Fatal(err)
	}
	return m.(*model)
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func simulate(m *model, n int, x ...float64) *model {
	return must(m.Simulate(x, n, seeded(1))).(*model)
}

func payments(values []float64) string {
	var text strings.Builder
	text.WriteString("payment\n")
	for _, value := range values {
		fmt.Fprintln(&text, value)
	}
	return text.String()
}

func logJoint(m models.Model, x ...float64) float64 {
	prior, likelihood := m.LogDensity(x)
	return prior + likelihood
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.12g, want %.12g within %.3g", what, got, want, tolerance)
	}
}

// A quadrature is a posterior by the midpoint rule.
type quadrature struct {
	spans       []models.Span
	points      models.Points
	logEvidence float64
}

// integrate covers the given ranges, or else the model's bounds.
func integrate(m models.Model, cells int, ranges ...interval) *quadrature {
	q, total := new(quadrature), 1
	for i, p := range m.Params() {
		if i < len(ranges) {
			p.Lower, p.Upper = ranges[i].low, ranges[i].high
		}
		q.spans, total = append(q.spans, models.Span{Min: p.Lower, Max: p.Upper, Cells: cells}), total*cells
		q.logEvidence += math.Log(q.spans[i].Width())
	}
	q.points.Columns = make([][]float64, len(q.spans))
	x, weights := make([]float64, len(q.spans)), make([]float64, total)
	for k := range total {
		for i, rest := 0, k; i < len(x); i, rest = i+1, rest/cells {
			x[i] = q.spans[i].Centre(rest % cells)
			q.points.Columns[i] = append(q.points.Columns[i], x[i])
		}
		weights[k] = logJoint(m, x...)
	}
	peak, sum := slices.Max(weights), 0.0
	for _, w := range weights {
		sum += math.Exp(w - peak)
	}
	for k, w := range weights {
		weights[k] = math.Exp(w-peak) / sum
	}
	q.points.Weights, q.logEvidence = weights, q.logEvidence+peak+math.Log(sum)
	return q
}

func (q *quadrature) Points() models.Points         { return q.points }
func (q *quadrature) Joint(int, int) models.Surface { panic("spline models need no joint surface") }

func (q *quadrature) Marginal(i int) models.Curve {
	span := q.spans[i]
	curve := models.Curve{X: span.Centres(), Y: make([]float64, span.Cells)}
	for k, x := range q.points.Columns[i] {
		cell, _ := span.Cell(x)
		curve.Y[cell] += q.points.Weights[k] / span.Width()
	}
	return curve
}

func (q *quadrature) Quantile(i int, p float64) float64 {
	curve := q.Marginal(i)
	for k, density := range curve.Y {
		if p -= density * q.spans[i].Width(); p <= 0 {
			return curve.X[k] + q.spans[i].Width()/2 + p/density
		}
	}
	return q.spans[i].Max
}

func (q *quadrature) moments(i int) (mean, sd float64) {
	for k, x := range q.points.Columns[i] {
		mean += q.points.Weights[k] * x
	}
	for k, x := range q.points.Columns[i] {
		sd += q.points.Weights[k] * (x - mean) * (x - mean)
	}
	return mean, math.Sqrt(sd)
}

// fitsCDF is the Kolmogorov-Smirnov test at a level of about 0.001.
func fitsCDF(n int, draw func() float64, cdf func(float64) float64) bool {
	levels := make([]float64, n)
	for i := range levels {
		levels[i] = cdf(draw())
	}
	slices.Sort(levels)
	for i, level := range levels {
		if !(math.Abs(level-(float64(i)+0.5)/float64(n)) < 1.95/math.Sqrt(float64(n))) {
			return false
		}
	}
	return true
}
