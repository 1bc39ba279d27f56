// Package posteriordb holds the models of six reference posteriors from posteriordb
// (Magnusson, Bürkner and Vehtari; https://github.com/stan-dev/posteriordb), for tests and benchmarks.
//
// They are written as a user of the library would write them: plain loops over every
// observation, with a gradient, and no sufficient statistics or vector instructions.
package posteriordb

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcmc/mcmc/models"
)

// data has the fields of all six data files.
type data struct {
	Y        []float64   `json:"y"`
	Sigma    []float64   `json:"sigma"`
	Design   [][]float64 `json:"X"`
	Years    []float64   `json:"x"`
	KidScore []float64   `json:"kid_score"`
	MomIQ    []float64   `json:"mom_iq"`
	K        int

	PMuAlpha, PSAlpha, PMuBeta, PSBeta float64
}

// Load returns the model of a folder that is named for its posterior and holds its data.json.
func Load(folder string) (models.Model, error) {
	content, err := os.ReadFile(filepath.Join(folder, "data.json"))
	if err != nil {
		return nil, err
	}
	var d data
	if err := json.Unmarshal(content, &d); err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	alpha, beta := models.Real("alpha"), models.Real("beta")
	switch name, _, _ := strings.Cut(filepath.Base(folder), "-"); name {
	case "eight_schools":
		return newSchools(d.Y, d.Sigma), nil
	case "low_dim_gauss_mix":
		return twoNormals(d.Y), nil
	case "kidiq":
		return newRegression(withIntercept(d.MomIQ, 1), d.KidScore, []prior{flat, flat, half(cauchy(2.5))}, beta.Array(2)), nil
	case "kilpisjarvi_mod":
		return newRegression(withIntercept(d.Years, 1), d.Y, []prior{normal(d.PMuAlpha, d.PSAlpha), normal(d.PMuBeta, d.PSBeta), flat}, alpha, beta), nil
	case "sblrc":
		n := len(d.Design[0])
		return newRegression(d.Design, d.Y, append(vague(n), half(normal(0, 10))), beta.Array(n)), nil
	case "arK":
		return newRegression(withIntercept(d.Y[:len(d.Y)-1], d.K), d.Y[d.K:], append(vague(d.K+1), half(cauchy(2.5))), alpha, beta.Array(d.K)), nil
	}
	return nil, fmt.Errorf("there is no model for %s", folder)
}

// withIntercept returns rows of a one and then the latest values of a series, newest first.
func withIntercept(series []float64, latest int) (rows [][]float64) {
	for t := latest - 1; t < len(series); t++ {
		row := []float64{1}
		for k := range latest {
			row = append(row, series[t-k])
		}
		rows = append(rows, row)
	}
	return rows
}

// A prior gives the log density of one number, and its slope.
type prior func(x float64) (logDensity, slope float64)

var logRootTwoPi = math.Log(2*math.Pi) / 2

func flat(float64) (logDensity, slope float64) { return 0, 0 }

func normal(mean, sd float64) prior {
	peak := -math.Log(sd) - logRootTwoPi
	return func(x float64) (float64, float64) {
		z := (x - mean) / sd
		return peak - z*z/2, -z / sd
	}
}

func cauchy(scale float64) prior {
	return func(x float64) (float64, float64) {
		spread := scale*scale + x*x
		return math.Log(scale / math.Pi / spread), -2 * x / spread
	}
}

func half(whole prior) prior {
	return func(x float64) (float64, float64) {
		logDensity, slope := whole(x)
		return logDensity + math.Ln2, slope
	}
}

func vague(n int) (priors []prior) {
	for range n {
		priors = append(priors, normal(0, 10))
	}
	return priors
}

// sumPriors returns the log prior of x, and sets slopes to its gradient unless slopes is nil.
func sumPriors(slopes []float64, priors []prior, x []float64) (sum float64) {
	for i, p := range priors {
		logDensity, slope := p(x[i])
		if sum += logDensity; slopes != nil {
			slopes[i] = slope
		}
	}
	return sum
}
