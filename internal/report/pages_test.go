package report

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/models"
)

const (
	markup   = `<script>alert("x")</script>`
	japanese = "東京の拠点"
)

// normals is a posterior of independent normal coordinates, which stands in for a grid.
type normals []distuv.Normal

func (n normals) span(i int) models.Span {
	return models.Span{Min: n[i].Mu - 4*n[i].Sigma, Max: n[i].Mu + 4*n[i].Sigma, Cells: 160}
}

func (n normals) Quantile(i int, p float64) float64 { return n[i].Quantile(p) }

func (n normals) Points() models.Points {
	points := models.Points{Columns: make([][]float64, len(n))}
	for i, draws := range n.fit(1, 100).Draws {
		points.Columns[i] = draws[0]
	}
	return points
}

func (n normals) Marginal(i int) models.Curve {
	curve := models.Curve{X: n.span(i).Centres()}
	for _, x := range curve.X {
		curve.Y = append(curve.Y, n[i].Prob(x))
	}
	return curve
}

func (n normals) Joint(i, j int) models.Surface {
	surface, across := models.NewSurface(n.span(i), n.span(j)), n.Marginal(i).Y
	for row, up := range n.Marginal(j).Y {
		for column := range across {
			surface.Row(row)[column] = up * across[column]
		}
	}
	return surface
}

// fit draws autocorrelated chains with these marginals, and some correlation between neighbours.
func (n normals) fit(chains, length int) Fit {
	rng := rand.New(rand.NewPCG(1, 2))
	var f Fit
	previous := make([]float64, chains*length)
	for k := range previous {
		previous[k] = rng.NormFloat64()
	}
	for i, normal := range n {
		draws := make(diagnostics.Draws, chains)
		for c := range draws {
			z := rng.NormFloat64()
			for k := range length {
				z = 0.6*z + 0.8*rng.NormFloat64()
				previous[c*length+k] = 0.6*previous[c*length+k] + 0.8*z
				draws[c] = append(draws[c], normal.Mu+normal.Sigma*previous[c*length+k])
			}
		}
		f.Scalars, f.Draws = append(f.Scalars, models.Real(fmt.Sprintf("theta[%d]", i+1))), append(f.Draws, draws)
	}
	f.Summaries = diagnostics.SummariseAll(f.Draws)
	return f
}

func sixNormals() normals {
	return normals{{Mu: -2, Sigma: 0.6}, {Mu: 3, Sigma: 0.8}, {Mu: 1, Sigma: 0.5}, {Mu: -1.5, Sigma: 0.7}, {Mu: 0.6, Sigma: 0.08}, {Mu: 20000, Sigma: 2500}}
}

func sixParameters() Fit {
	f := sixNormals().fit(4, 1000)
	for i, name := range []string{"x[1]", "x[2]", "y[1]", "y[2]", "a[1]", "d"} {
		f.Scalars[i].Name, f.Scalars[i].Unit = name, []string{"km", "km", "km", "km", "", "m"}[i]
	}
	f.Truth = []float64{-2.4, 3.3, 1.2, -1.1, 0.55, 21000}
	return f
}

func noise(seed uint64, n int, mean, sd float64) []float64 {
	rng := rand.New(rand.NewPCG(seed, 0))
	values := make([]float64, n)
	for i := range values {
		values[i] = mean + sd*rng.NormFloat64()
	}
	return values
}

func heatMap(key string, spread float64) models.Figure {
	span := models.Span{Min: -8, Max: 8, Cells: 160}
	surface := models.NewSurface(span, span)
	jitter := noise(6, len(surface.Z), 1, 0.01)
	for j, y := range span.Centres() {
		for i, x := range span.Centres() {
			surface.Row(j)[i] = jitter[j*span.Cells+i] * (math.Exp(-math.Hypot(x+2, y-1)/spread) + 0.6*math.Exp(-math.Hypot(x-3, y+1.5)/spread)) / (10 * spread * spread)
		}
	}
	return models.Figure{
		Key: key, Title: "Where the bases probably are", Map: true,
		Caption: "Darker places are more probable. The outlines hold half and nine tenths of the probability.",
		X:       models.Axis{Label: "East (km)"}, Y: models.Axis{Label: "North (km)"},
		Heat: &models.Heat{Surface: surface, Label: "Probability per km²", Regions: []float64{0.5, 0.9}},
		Layers: []models.Layer{
			{Label: "Events", Mark: models.Dots, Role: models.Data, X: noise(1, 30, 0, 2.8), Y: noise(2, 30, 0, 2)},
			{Label: "True bases", Mark: models.Dots, Role: models.Truth, X: []float64{-2.4, 3.3}, Y: []float64{1.2, -1.1}, Text: []string{"Base 1", "Base 2"}},
		},
	}
}

func decay() models.Figure {
	distance := models.Span{Max: 12, Cells: 200}.Edges()
	curve := func(scale, height float64) []float64 {
		y := make([]float64, len(distance))
		for i, d := range distance {
			y[i] = height * d / (scale * scale) * math.Exp(-d/scale)
		}
		return y
	}
	return models.Figure{
		Key: "decay", Title: "How far from a base events happen", Caption: "The band holds 90% of the posterior curves.",
		X: models.Axis{Label: "Distance (km)"}, Y: models.Axis{Label: "Density per km"},
		Layers: []models.Layer{
			{Label: "Observed", Mark: models.Bars, Role: models.Data, X: counting(0, 9), Y: []float64{0.17, 0.23, 0.2, 0.1, 0.13, 0.07, 0, 0.03}},
			{Label: "Posterior", Mark: models.Band, X: distance, Low: curve(1.6, 0.75), High: curve(1.6, 1.25)},
			{Label: "Posterior", Mark: models.Line, X: distance, Y: curve(1.6, 1)},
			{Label: "Prior", Mark: models.Line, Role: models.Reference, X: distance, Y: curve(3, 1)},
			{Label: "Truth", Mark: models.Line, Role: models.Truth, X: distance, Y: curve(1.4, 1)},
		},
	}
}

func summaryTable(f Fit) models.Table {
	columns := []models.Column{{Name: "Parameter", Text: models.Names(f.Scalars)}}
	for _, name := range []string{"Mean", "SD", "5%", "50%", "95%", "MCSE", "Bulk ESS", "Tail ESS", "R-hat"} {
		columns = append(columns, models.Column{Name: name})
	}
	for _, s := range f.Summaries {
		for k, x := range []float64{s.Mean, s.SD, s.Q5, s.Q50, s.Q95, s.MCSEMean, math.Round(s.ESSBulk), math.Round(s.ESSTail), s.RHat} {
			columns[k+1].Numbers = append(columns[k+1].Numbers, x)
		}
	}
	return models.Table{Key: "parameters", Title: "Summary of the draws", Columns: columns}
}

func pageOf(title string, sections ...Section) Page {
	return Page{
		Title: title, Subtitle: "Two bases, fitted to 30 events in events.csv",
		Answer: []string{
			"The first base is most probably 2.0 km west and 1.0 km north of the centre, and the second 3.0 km east and 1.5 km south.",
			"Searching the best 12.4 km² gives a 90% chance of finding a base.",
		},
		Verdict:    Verdict{Trusted: true, Headline: "This answer can be trusted.", Reason: "The four chains agree, and each parameter has over 1,000 effective draws."},
		Sections:   sections,
		Provenance: []Fact{{"Command", "mcmc run profile --data events.csv --out results"}, {"Seed", "1"}, {"Data fingerprint", fmt.Sprintf("%064x", 1)}},
	}
}

func runPage(f Fit, findings ...models.Figure) Page {
	sections := append([]Section{{Title: "What the model found", Figures: findings}}, f.Estimates()...)
	sections = append(sections, Section{
		Title: "Diagnostics", Figures: []models.Figure{ParetoK(noise(3, 30, 0.3, 0.25), 0.7)}, Tables: []models.Table{summaryTable(f)},
	})
	return pageOf("Geographic profile", append(sections, f.Mixing()...)...)
}

func examplePage() Page {
	return runPage(sixParameters(), heatMap("bases", 0.5), heatMap("base", 0.3), heatMap("next", 1.5), heatMap("true", 1.2),
		decay(), decay(), decay(), decay())
}

func gridPage() Page {
	f := Fit{Scalars: sixParameters().Scalars[3:], Posterior: sixNormals()[3:]}
	return pageOf("Quadrature", append(f.Estimates(), f.Mixing()...)...)
}

func comparisonPage() Page {
	page := pageOf("Comparison", Comparison([]Candidate{
		{"2 bases", 0, 0, noise(1, 30, -4, 0.3)}, {"3 bases", -1.2, 0.9, noise(2, 30, -4.04, 0.3)}, {"1 base", -14, 4.2, noise(3, 30, -4.5, 0.6)},
	})...)
	page.Verdict.Warnings = []string{"Two observations have a Pareto k above 0.7, so the differences may be too small."}
	return page
}

func checkPage() Page {
	return pageOf("Check", Check(sixParameters(), sixNormals()), Section{Title: "WAIC", Figures: []models.Figure{Discrepancies(noise(4, 30, 0, 1), 4)}})
}

func largePage() Page {
	var n normals
	for _, mean := range noise(5, 1000, 0, 1) {
		n = append(n, distuv.Normal{Mu: mean, Sigma: 0.4})
	}
	f := n.fit(4, 200)
	for i := range 20 {
		f.Scalars[i].Name = fmt.Sprintf("beta[%d]", i+1)
	}
	return runPage(f)
}

// awkwardPage has odd names, and draws that are stuck, constant, discrete, heavy-tailed and missing.
func awkwardPage() Page {
	f := sixNormals().fit(12, 100)
	f.Scalars[0].Name, f.Scalars[1].Name = markup, japanese
	for c := range 12 {
		for k := range 100 {
			f.Draws[0][10][k] = -1
			f.Draws[1][c][k] = math.Round(f.Draws[1][c][k])
			f.Draws[2][c][k] = 0.25
			f.Draws[3][c][k] = 1 / (f.Draws[3][c][k] + 1.5)
			f.Draws[4][c][k] = math.NaN()
		}
	}
	f.Summaries = diagnostics.SummariseAll(f.Draws)
	page := runPage(f)
	page.Title = markup + japanese
	page.Verdict = Verdict{Headline: "Do not trust this answer.", Warnings: []string{"Chain 11 is stuck on " + markup + ".", "R-hat is above 1.01."}}
	return page
}

// pageKinds lists every kind of page.
func pageKinds() map[string]func() Page {
	return map[string]func() Page{
		"run": examplePage, "grid": gridPage, "comparison": comparisonPage, "check": checkPage, "large": largePage, "awkward": awkwardPage,
	}
}
