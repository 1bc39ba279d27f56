package profile

import (
	"cmp"
	_ "embed" // for the example
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/profile/activity"
	"github.com/mcmc/mcmc/models/profile/internal/survey"
)

//go:embed window30.csv
var exampleEvents []byte

// Family returns the models as the command line offers them: one that
// learns all from the events of a real case, and a preset with fixed constants.
func Family() models.Family {
	var counts []string
	for count := range activity.MaxBases {
		counts = append(counts, strconv.Itoa(count+1))
	}
	return models.Family{
		Name:    "profile",
		Summary: "find the bases that a series of events was committed from",
		Options: []models.Option{
			{Name: "data", Kind: models.FileOption, Usage: "read events from this CSV, TSV, xlsx or GeoJSON `file` (default: the preset's 30 simulated events)"},
			{Name: "lon", Usage: "the `column` of longitudes (default: under a usual header)"},
			{Name: "lat", Usage: "the `column` of latitudes"},
			{Name: "x", Usage: "the `column` of planar x (default: under a usual header)"},
			{Name: "y", Usage: "the `column` of planar y"},
			{Name: "bases", Choices: counts, Usage: "the `number` of bases (default: weigh several, or 2 for the preset)"},
			{Name: "kernel", Choices: kernelNames(), Usage: "the `shape` in which events thin out: ring, normal, exponential or cauchy (default: weigh all)"},
			{Name: "independent", Kind: models.SwitchOption, Usage: "take events to fall independently around their bases, not to gather at sites"},
			{Name: "area", Kind: models.FileOption, Usage: "confine the bases to the polygons of this GeoJSON `file`"},
			{Name: "window", Kind: models.FileOption, Usage: "events could be seen only in the polygons of this GeoJSON `file`"},
			{Name: "unit", Choices: slices.Sorted(maps.Keys(geo.Units())), Usage: "the `unit` of x and y, so that answers come in km: m, km, ft or mi"},
			{Name: "candidates", Kind: models.FileOption, Usage: "rank the places in this `file`"},
			{Name: "known", Kind: models.FileOption, Usage: "give hit scores for the true sources in this `file`"},
			{Name: "margin", Usage: "hit scores count the events' bounding box and this `share` of it on each side (default 0.25)"},
			{Name: "cells", Usage: "hit scores cut each side of that area into this `number` of cells (default 200)"},
			{Name: "preset", Choices: []string{"numb3rs"}, Usage: "fix the kernel and priors as the preset of this `name` does: numb3rs (default without --data)"},
			{Name: "edge", Choices: []string{"window", "plane"}, Usage: "`where` the preset sees events: window, its own square (default), or plane"},
		},
		Build: build,
	}
}

func build(settings models.Settings) (models.Model, error) {
	if _, hasData := settings.Files["data"]; hasData && settings.Values["preset"] == "" {
		return buildRealCase(settings)
	}
	return buildPreset(settings)
}

// firstGiven returns the first of some options that was given, or nothing.
func firstGiven(settings models.Settings, options ...string) string {
	given := slices.Concat(slices.Collect(maps.Keys(settings.Values)), slices.Collect(maps.Keys(settings.Files)))
	for _, option := range options {
		if slices.Contains(given, option) {
			return option
		}
	}
	return ""
}

func buildPreset(settings models.Settings) (models.Model, error) {
	_, hasData := settings.Files["data"]
	remedy := "leave out --preset"
	if !hasData {
		remedy = "give your events with --data"
		if settings.Values["preset"] != "" {
			remedy += ", and leave out --preset"
		}
	}
	if option := firstGiven(settings, "lon", "lat", "unit", "kernel", "independent", "area", "window"); option != "" {
		return nil, models.UsageErrorf("--%s does not apply to the preset, whose kernel and map are fixed; %s", option, remedy)
	}
	bases, err := strconv.Atoi(cmp.Or(settings.Values["bases"], "2"))
	if err != nil || bases != 1 && bases != 2 {
		return nil, models.UsageErrorf("the preset takes --bases 1 or 2; for more, %s", remedy)
	}
	config := Config{Preset: Numb3rs(), Bases: bases}
	if settings.Values["edge"] == "plane" {
		config.Edge = Plane
	}
	if !hasData {
		files := map[string]models.File{"data": {Name: "window30.csv", Content: exampleEvents}}
		maps.Copy(files, settings.Files)
		settings.Files = files
	}
	about, err := survey.Read(settings, geo.Planar)
	if err != nil {
		return nil, err
	}
	m, err := New(Events(about.Events), config)
	if bad, ok := errors.AsType[*EventError](err); ok {
		advice := ""
		if config.Edge == Window {
			advice = "; use --edge plane if events could be seen anywhere, or leave out --preset"
		}
		return nil, about.Rows.Errorf(bad.Index, "the event %s%s", bad.Reason, advice)
	} else if err != nil {
		return nil, err
	}
	about.Ground = m.about.Ground
	m.about, m.isExample = about, !hasData
	return m, nil
}
