package spline

import (
	"cmp"
	_ "embed"
	"fmt"

	"github.com/mcmc/mcmc/models"
)

var (
	//go:embed specs/flat.toml
	flatSpec string
	//go:embed specs/humped.toml
	humpedSpec string
)

// Family returns the models whose prior and likelihood are drawn through control points.
func Family() models.Family {
	return models.Family{
		Name:    "spline",
		Summary: "infer a quantity from a prior and a likelihood that you draw with a few points",
		Options: []models.Option{
			{Name: "spec", Kind: models.FileOption, Usage: "TOML `file` of your curves, as 'mcmc template spline' prints it (default: the example)"},
			{Name: "data", Kind: models.FileOption, Usage: "CSV or xlsx `file` of measurements (default: the values in the spec)"},
			{Name: "example", Choices: []string{"flat", "humped"}, Usage: "the example's `prior` on income, flat or humped (default flat)"},
			{Name: "prior", Kind: models.FileOption, Usage: "the posterior.toml `file` of an earlier run, to update with new data (default: the priors in the spec)"},
			{Name: "raw-weights", Kind: models.SwitchOption, Usage: "follow the blog post's biased recipe in place of the posterior"},
		},
		Build:    build,
		Template: flatSpec,
	}
}

func build(settings models.Settings) (models.Model, error) {
	file, err := chooseSpec(settings)
	if err != nil {
		return nil, err
	}
	p, data, err := readSpec(file)
	if err != nil {
		return nil, err
	}
	saved, updating := settings.Files["prior"]
	if updating {
		if p.earlier, err = p.readHistory(saved); err != nil {
			return nil, err
		}
	}
	switch file, given := settings.Files["data"]; {
	case given:
		data, err = p.readData(file)
	case p.groupColumn != "":
		err = data.errorf(0, "the groups come from the column %q, so give the data with --data", p.groupColumn)
	case len(data.values) == 0:
		err = data.errorf(0, "there are no data; list values under [data], or give a file with --data")
	}
	if err != nil {
		return nil, err
	}
	for i, value := range data.values {
		if !usable(value) {
			return nil, data.errorf(i, "%s is %g, but must be a number no larger than %g", p.measure, value, maxMagnitude)
		}
	}

	if settings.Values["raw-weights"] == "true" {
		return newRecipe(p, data)
	}
	m, err := newModel(p, data)
	if err != nil {
		return nil, err
	}
	if updating {
		if err := m.checkHistory(); err != nil {
			return nil, fmt.Errorf("%s: %w", saved.Name, err)
		}
	}
	return m, nil
}

func chooseSpec(settings models.Settings) (models.File, error) {
	example := settings.Values["example"]
	if file, given := settings.Files["spec"]; given {
		if example != "" {
			return file, models.UsageErrorf("give either --spec or --example, not both")
		}
		return file, nil
	}
	switch cmp.Or(example, "flat") {
	case "flat":
		return models.File{Name: "flat example", Content: []byte(flatSpec)}, nil
	case "humped":
		return models.File{Name: "humped example", Content: []byte(humpedSpec)}, nil
	}
	return models.File{}, fmt.Errorf("there is no example called %q; choose flat or humped", example)
}
