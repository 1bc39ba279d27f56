package spline

import (
	"math"
	"strings"
	"testing"

	"github.com/mcmc/mcmc/models"
)

func TestErrorsNameTheLine(t *testing.T) {
	template, saved := Family().Template, export(mustBuild(t))
	for _, c := range []struct{ spec, data, prior, at, want string }{
		{spec: edit(template, "[50, 50]", "[20, 51]"), at: "[20, 51]", want: "point 3 repeats the position 20"},
		{spec: edit(template, "[5000, 10]", "[5000, -1]"), at: "[5000, -1]", want: "negative height"},
		{spec: edit(template, "[5000, 10]", "[-5, 10]"), at: "[-5, 10]", want: "cannot be negative"},
		{spec: edit(template, "[5000, 10]", "[5,500, 10]"), at: "[5,500", want: "no commas"},
		{spec: edit(template, "[80, 30]", "[80, nan]"), at: "nan]", want: "needs numbers"},
		{spec: edit(template, "[80, 30]", "[80, \"30\"]"), at: "[80, \"", want: "wrong kind of value"},
		{spec: edit(template, "df = 4", "df = 6"), at: "df = 6", want: "df must be"},
		{spec: edit(template, "df = 4", "DF = 0"), at: "DF = 0", want: "df must be"},
		{spec: edit(template, "df = 4", "smooth = 4"), at: "smooth =", want: `unknown key "likelihood.smooth"`},
		{spec: edit(template, "df = 4", "df = = 4"), at: "df =", want: ""},
		{spec: edit(template, "df = 4", "uncertainty = 30"), at: "uncertainty = 30", want: "write 0.3"},
		{spec: edit(template, "[stretch]\n", "[strech]\n"), at: "[strech]", want: "unknown key"},
		{spec: edit(template, "per = 100", "per = 0"), at: "per = 0", want: "positive"},
		{spec: edit(template, `"share"`, `'income'`), at: "'income'", want: "used twice"},
		{spec: edit(template, `"income"`, `"a.b"`), at: `"a.b"`, want: "only letters"},
		{spec: edit(template, "10000, 2500", "\n250000,\n2500"), at: "250000", want: "no income from 1,000 to 100,000 yen can explain payment 250000;"},
		{spec: edit(template, "10000, 2500", "\n-1,\n2500"), at: "-1,", want: "can explain payment -1;"},
		{spec: edit(template, "10000, 2500", "10,100, 2,250"), at: "10,100", want: "10,100 looks like one number"},
		{spec: edit(template, "10000, 2500", "# [yen] 1,500\n2,250.5,\n"), at: "2,250.5", want: "2,250.5 looks like one number"},
		{spec: edit(template, "10000, 2500", "\n2500,5"), at: "2500,5", want: "2500,5 looks like one number"},
		{spec: edit(template, "10000, 2500", "10,000, 2500"), at: "10,000, 2500", want: "without thousands separators"},
		{spec: edit(template, "10000, 2500", "\ninf"), at: "inf]", want: "must be a number"},
		{spec: edit(template, "values = [3000, 2000, 1000, 10000, 2500]", ""), at: "[data]", want: "no data"},
		{spec: grouped(template), at: "values =", want: "--data"},
		{spec: edit(shiftOnly, "4.5", "\n15"), at: "15,", want: "together with the values before it"},
		{spec: edit(humpedSpec, shareCurve, "[[0, 0], [1, 0]]"), at: "[[0, 0]", want: "zero everywhere"},
		{spec: "shift = {points = [[0, 1], [1, 1]]}\nlikelihood.points = [[0, 1],\n[0, 2]]", at: "[0, 2]", want: "repeats"},
		{spec: "[data]\n", at: "[data]", want: "needs a [likelihood]"},
		{data: "Payments\n\npayment\n5\n100001\n7\n", at: "100001", want: "can explain"},
		{data: "payment\n5\nlots\n", at: "lots", want: ""},
		{spec: edit(template, "[0, 10]", "[0, 0]") + "#", data: "payment\n5\n100000\n", at: "100000", want: "can explain"},
		{spec: edit(humpedSpec, shareCurve, "[[0, 0], [1, 1]]"), data: "payment\n5\n0.0\n", at: "0.0", want: "can explain"},
		{spec: edit(template, "[1000, 10]", "[0, 10]"), data: "payment\n0.0\n", at: "0.0", want: "above 0"},
		{spec: grouped(template), data: "age,payment\na,1\n,22\n", at: ",22", want: "group is missing"},
		{prior: edit(saved, "'yen'", "'euro'"), at: "name =", want: `"income (euro)"`},
		{prior: edit(saved, "version = 1", "version = 2\nnew = 1"), at: "version =", want: "later version"},
		{prior: edit(saved, "\n]", "\n[1, 2]]"), at: "[1, 2]]", want: "damaged"},
		{prior: template, at: "[data]", want: "--prior takes the posterior.toml"},
		{spec: grouped(template), prior: saved, at: "[[curve]]", want: "both have groups"},
	} {
		file, content := "spec.toml", c.spec
		if c.prior != "" {
			file, content = "prior.toml", c.prior
		} else if c.data != "" {
			file, content = "data.csv", c.data
		}
		before, _, _ := strings.Cut(content, c.at)
		start := place{file, 1 + strings.Count(before, "\n")}.errorf("").Error()
		_, err := Family().Build(settings(c.spec, c.data, c.prior))
		if err == nil || !strings.HasPrefix(err.Error(), start) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v\nwant %s%s", err, start, c.want)
		}
	}
}

func TestOptionsThatConflictAreRefused(t *testing.T) {
	with := func(s models.Settings, name, value string) models.Settings { s.Values[name] = value; return s }
	for want, s := range map[string]models.Settings{
		"not both":               with(settings(flatSpec), "example", "flat"),
		"choose flat or humped":  with(settings(), "example", "steep"),
		"only a [stretch]":       with(settings(shiftOnly), "raw-weights", "true"),
		"shape is not saved":     settings(uncertain(humpedSpec), "", export(mustBuild(t))),
		`no column is called "p`: settings("", "a,b\n1,2\n"),
	} {
		if _, err := Family().Build(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheSameProblemWrittenOtherWays(t *testing.T) {
	template := Family().Template
	for name, m := range map[string]*model{
		"template":     mustBuild(t, template),
		"from Notepad": mustBuild(t, "\uFEFF"+strings.ReplaceAll(template, "\n", "\r\n")),
		"from a page":  mustBuild(t, strings.ReplaceAll(template, " = ", "\u00A0= ")),
		"unsorted":     mustBuild(t, edit(template, "[0, 10],\n  [20, 100]", "[20, 100], [0.0, 1e1]")),
		"tight commas": mustBuild(t, edit(template, "3000, 2000, 1000", "3000,2000,1000")),
		"bare numbers": mustBuild(t, "", "10000\n1000\n2000\n2500\n3000\n"),
		"spreadsheet":  mustBuild(t, "", "id;PAYMENT\n1;3000,0\n2;2000,0\n3;1000,0\n4;10000,0\n5;2500,0\n"),
	} {
		near(t, name, logJoint(m, 15_000), logJoint(mustBuild(t), 15_000), 1e-12)
	}
}

func TestTemplateSuggestionsWork(t *testing.T) {
	spec := Family().Template
	for _, start := range []string{"group =", "uncertainty =", "[shift]", "name =", "unit =", "points ="} {
		spec = edit(spec, "\n# "+start, "\n"+start)
	}
	if m := mustBuild(t, spec, ageData); len(m.params) != 3*2+4 {
		t.Errorf("parameters %v", models.Names(m.params))
	}
}

// checkBuild holds whatever is accepted to the contract of a model.
func checkBuild(t *testing.T, s models.Settings) {
	built, err := Family().Build(s)
	if err != nil {
		return
	}
	m := built.(*model)
	if err := models.Validate(m.params); err != nil {
		t.Fatal(err)
	}
	x, rng := make([]float64, len(m.params)), seeded(1)
	for range 10 {
		m.DrawPrior(x, rng)
		if density := logJoint(m, x...); !(density < math.Inf(1)) {
			t.Fatalf("the log density at %v is %g", x, density)
		}
	}
	if len(m.unknowns) == 1 && m.unsavable() == "" {
		if _, err := m.readHistory(must(m.Export(nil))[0]); err != nil {
			t.Fatal(err)
		}
	}
}

func FuzzSpec(f *testing.F) {
	for _, spec := range []string{humpedSpec, shiftOnly, gapped(humpedSpec), uncertain(humpedSpec) + withFee} {
		f.Add(spec)
	}
	f.Fuzz(func(t *testing.T, spec string) { checkBuild(t, settings(spec)) })
}

func FuzzPrior(f *testing.F) {
	f.Add("version = 1\nbatches = ['a']\n[[curve]]\nname = 'income'\nunit = 'yen'\n" +
		"points = [[1e4, -9], [2e4, -8, 1e-5], [3e4, -12], [4e4, -inf], [5e4, -20], [6e4, -25, 0], [7e4, -40]]")
	f.Fuzz(func(t *testing.T, prior string) { checkBuild(t, settings("", "", prior)) })
}
