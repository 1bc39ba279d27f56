package profile

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
)

//go:embed window30.csv
var exampleEvents []byte

// Family returns the model as the command line offers it.
func Family() models.Family {
	return models.Family{
		Name:    "profile",
		Summary: "find the bases that a series of events was committed from",
		Options: []models.Option{
			{Name: "data", Kind: models.FileOption, Usage: "read events from the x and y columns of this `file` (default: 30 simulated events)"},
			{Name: "bases", Choices: []string{"1", "2"}, Usage: "the `number` of bases (default 2)"},
			{Name: "edge", Choices: []string{"window", "plane"}, Usage: "`where` events could be seen: window, the preset's square (default), or plane"},
			{Name: "preset", Choices: []string{"numb3rs"}, Usage: "the `name` of the kernel's constants and priors: numb3rs (default)"},
		},
		Build: build,
	}
}

func build(settings models.Settings) (models.Model, error) {
	bases, err := strconv.Atoi(cmp.Or(settings.Values["bases"], "2"))
	if err != nil {
		return nil, fmt.Errorf("--bases: %w", err)
	}
	config := Config{Preset: Numb3rs(), Bases: bases}
	if settings.Values["edge"] == "plane" {
		config.Edge = Plane
	}
	file, given := settings.Files["data"]
	if !given {
		file = models.File{Name: "window30.csv", Content: exampleEvents}
	}
	events, rows, err := readEvents(file)
	if err != nil {
		return nil, err
	}
	m, err := New(events, config)
	if bad, ok := errors.AsType[*EventError](err); ok {
		advice := ""
		if config.Edge == Window {
			advice = "; use --edge plane if events could be seen anywhere"
		}
		return nil, rows.Errorf(bad.Index, "the event %s%s", bad.Reason, advice)
	} else if err != nil {
		return nil, err
	}
	m.isExample = !given
	return m, nil
}

func readEvents(file models.File) (events Events, rows *table.Table, err error) {
	if rows, err = table.Read(file, "x", "y"); err != nil {
		return events, nil, err
	}
	x, hasX := rows.Find("x")
	y, hasY := rows.Find("y")
	switch {
	case rows.Headers() == nil && rows.Width() == 2:
		x, y = 0, 1
	case rows.Headers() == nil:
		return events, nil, rows.Errorf(0, "events need two columns, or a header that names x and y; this row has %d", rows.Width())
	case !hasX || !hasY:
		return events, nil, fmt.Errorf("%s: events need columns named x and y; the header has %s", file.Name, strings.Join(rows.Headers(), ", "))
	}
	if events.X, err = rows.Numbers(x); err == nil {
		events.Y, err = rows.Numbers(y)
	}
	return events, rows, err
}
