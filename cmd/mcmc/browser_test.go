package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/internal/report/reporttest"
)

const (
	markup   = "</script><script>f()</script>"
	japanese = "東京の拠点"
)

// reportInputs returns the files that the reports are made from, with labels that must stay text.
func reportInputs() map[string]string {
	many := "group,payment\n"
	for i := range 2000 {
		many += fmt.Sprintf("g%d,%d\n", i/2, 1000+i*7919%30000)
	}
	return map[string]string{
		"groups.toml": `[data]
			name = "payment"
			group = "group"
			[likelihood]
			points = [[0, 10], [20, 100], [50, 50], [80, 30], [100, 10]]
			[stretch]
			name = "income"
			per = 100
			points = [[1000, 10], [100000, 10]]`,
		"labelled.csv": "group,payment\n" + markup + ",3000\n" + markup + ",2000\n" + japanese + ",9000\n" + japanese + ",4000\n",
		"many.csv":     many,
		"places.csv":   "name,lon,lat\n" + markup + ",139.70,35.66\n" + japanese + ",139.75,35.68\nC,139.72,35.70\nD,139.77,35.65\n",
	}
}

func TestEveryKindOfReportOpensInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("fits every kind of report")
	}
	browser := reporttest.Start(t)
	t.Chdir(t.TempDir())
	for name, content := range reportInputs() {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	labels := []string{markup, japanese}
	for i, c := range []struct {
		command string
		// text must be on the page, and figures in its figures.
		text, figures []string
	}{
		{"run profile", []string{"Where to search", "10 units"}, []string{"Base 2, the more used", "True bases", "simulated from", "Distance from the base", "Pareto k"}},
		{"run profile --data places.csv --candidates places.csv --bases 1 --kernel normal --independent", append(labels, "Show streets", "not evidence"), []string{japanese}},
		{"grid profile --bases 1", nil, []string{"The base", "90% region"}},
		{"check profile --bases 1", []string{"agree"}, []string{"Sampler", "Grid"}},
		{"check profile --bases 1 --sbc 20", []string{"Calibration"}, []string{"Rank of the true value"}},
		{"compare profile --bases 1,2", nil, []string{"bases=1 against bases=2"}},
		{"run spline --spec groups.toml --data labelled.csv", labels, labels},
		{"grid spline", nil, []string{"20,000", "Control points", "Prior"}},
		{"check spline", []string{"agree"}, []string{"Sampler", "Grid"}},
		{"check spline --sbc 20", []string{"Calibration"}, []string{"Rank of the true value"}},
		{"compare spline --example flat,humped", nil, []string{"Difference from the best model"}},
		{"run spline --spec groups.toml --data many.csv --draws 100 --no-criteria", []string{"Of 1,000 parameters"}, []string{"Intervals of income"}},
	} {
		t.Run(c.command, func(t *testing.T) {
			var output bytes.Buffer
			dir := fmt.Sprint("out", i)
			if status := execute(t.Context(), strings.Fields(c.command+" --out "+dir), &output, &output); status != exitDone && status != exitUntrusted {
				t.Fatalf("exit status %d: %s", status, &output)
			}
			path := filepath.Join(dir, "report.html")
			view := browser.Check(t, path)
			for shown, wanted := range map[string][]string{view.Text: c.text, view.FigureText: c.figures} {
				for _, want := range wanted {
					if !strings.Contains(shown, want) {
						t.Errorf("%q is not shown", want)
					}
				}
			}
			if info, err := os.Stat(path); err != nil || info.Size() > 2e6 || view.Figures > 70 {
				t.Errorf("the report has %d figures in %d bytes", view.Figures, info.Size())
			}
		})
	}
}
