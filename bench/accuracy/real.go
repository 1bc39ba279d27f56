package main

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/internal/table"
)

// real scores each case that a folder's hitscores.csv lists, beside the Dirichlet process mixture's scores from that file.
func (s study) real(folder string) error {
	names, mixture, err := readListing(filepath.Join(folder, "hitscores.csv"))
	if err != nil {
		return err
	}
	printHeader("case", "source", "events", "mcmc", "Rossmo", "ring search", "Rgeoprofile", "in the 90% region")
	var columns [4][]float64
	held := 0
	for row := 0; row < len(names); {
		c, err := readSeries(filepath.Join(folder, names[row]), "sources.csv")
		if err != nil {
			return err
		}
		got, err := s.score(c)
		if err != nil {
			return err
		}
		if !got.converged && s.draws == 0 {
			return fmt.Errorf("%s did not converge", c.name)
		}
		isReal := !strings.HasSuffix(c.name, "_sim")
		for i, within := range got.within {
			cells := []string{c.name, strconv.Itoa(i + 1), strconv.Itoa(c.events.Len())}
			for k, score := range []float64{got.model[i], got.rossmo[i], got.ring[i], mixture[row]} {
				if cells = append(cells, percent(score)); isReal {
					columns[k] = append(columns[k], score)
				}
			}
			if within < 0.9 && isReal {
				held++
			}
			printRow(append(cells, map[bool]string{true: "yes", false: "no"}[within < 0.9])...)
			row++
		}
	}
	cells := []string{"mean of the real sources", "", ""}
	for _, scores := range columns {
		cells = append(cells, percent(mean(scores)))
	}
	printRow(append(cells, fmt.Sprintf("%d of %d", held, len(columns[0])))...)
	return nil
}

// readListing returns the case and the mixture's score of each source.
func readListing(path string) (names []string, mixture []float64, err error) {
	file, err := table.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	rows, err := table.Read(file, "case", "dpm")
	if err != nil {
		return nil, nil, err
	}
	name, hasNames := rows.Find("case")
	score, hasScores := rows.Find("dpm")
	if !hasNames || !hasScores {
		return nil, nil, fmt.Errorf("%s needs columns named case and dpm", path)
	}
	mixture, err = rows.Numbers(score)
	return rows.Text(name), mixture, err
}

// readSeries reads a folder's events, and the file of its sources.
func readSeries(folder, sources string) (series, error) {
	var places [2]geo.Places
	for i, name := range []string{"events.csv", sources} {
		file, err := table.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return series{}, err
		}
		if places[i], err = geo.ReadPlaces(file, geo.Columns{}); err != nil {
			return series{}, err
		}
	}
	frame := geo.NewFrame(places[0])
	return series{filepath.Base(folder), frame, places[0].Map(frame.ToPlane), places[1].Map(frame.ToPlane)}, nil
}
