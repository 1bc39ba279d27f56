// Accuracy scores the profile model against Rossmo's formula and ring search, and prints Markdown tables.
//
//	go run ./bench/accuracy -real path/to/cases          # cases with known sources: under a minute
//	go run ./bench/accuracy -simulated 500 -draws 1500   # about two minutes on two cores
//	go run ./bench/accuracy -simulated 500               # about ten
//
// Each fit is the default one, unless -draws shortens it to one chain.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"strings"

	"github.com/mcmc/mcmc/internal/geo"
	"github.com/mcmc/mcmc/internal/vec"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/profile/activity"
	"github.com/mcmc/mcmc/sampler"
)

// A study is how cases are fitted.
type study struct {
	config  activity.Config
	seed    uint64
	draws   int
	verbose bool
}

func main() {
	log.SetFlags(0)
	var s study
	folder := flag.String("real", "", "score the cases in this `folder`, which its hitscores.csv lists")
	cases := flag.Int("simulated", 0, "score this `number` of simulated cases")
	flag.Uint64Var(&s.seed, "seed", 1, "the seed of the simulations and the chains")
	flag.IntVar(&s.draws, "draws", 0, "fit by one chain of this `length`")
	flag.BoolVar(&s.config.Independent, "independent", false, "fit the textbook mixture, with no activity sites")
	flag.BoolVar(&s.verbose, "v", false, "tell of each fit")
	flag.Parse()
	var err error
	switch {
	case *folder != "":
		err = s.real(*folder)
	case *cases > 0:
		err = s.simulated(*cases)
	default:
		flag.Usage()
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A series is events and their true sources, on a frame's plane.
type series struct {
	name            string
	frame           geo.Frame
	events, sources geo.Points
}

// scores has one entry in each slice for each source.
type scores struct {
	model, rossmo, ring []float64
	// within is the probability of the smallest region that holds the source.
	within []float64
	// draws is the length of each chain.
	draws     int
	converged bool
}

func (s study) score(c series) (scores, error) {
	model, err := activity.New(c.events.X, c.events.Y, s.config)
	if err != nil {
		return scores{}, fmt.Errorf("%s: %w", c.name, err)
	}
	options := sampler.Options{Seed: s.seed}
	if s.draws > 0 {
		options.Chains, options.Draws = 1, s.draws
	}
	result, err := sampler.Run(context.Background(), model, options)
	if err != nil {
		return scores{}, fmt.Errorf("%s: %w", c.name, err)
	}
	answer := model.Answer(result.Posterior())
	if s.verbose {
		log.Printf("%s: %d events, %d draws a chain, least ESS %.0f, bases %.2f, kernels %.2f; %s", c.name, c.events.Len(), result.Length,
			min(result.Verdict.MinESSBulk, result.Verdict.MinESSTail), answer.Bases(), answer.Kernels(), result.Description)
	}
	search := geo.NewSearch(c.frame, c.events, geo.DefaultMargin, geo.DefaultCells)
	return scores{
		search.Score(c.sources, answer.SearchAt), search.Rossmo(c.sources), search.Ring(c.sources),
		regions(answer, c.sources), result.Length, result.Verdict.Converged,
	}, nil
}

// regions returns, for each source, the probability of all the places that rank above it.
func regions(answer *activity.Answer, sources geo.Points) (within []float64) {
	const cells = 400
	minX, minY, maxX, maxY := answer.Extent(0.97)
	surface := answer.Search(models.Span{Min: minX, Max: maxX, Cells: cells}, models.Span{Min: minY, Max: maxY, Cells: cells})
	for i, x := range sources.X {
		level, mass := surface.At(x, sources.Y[i]), 0.0
		for _, z := range surface.Z {
			if z > level {
				mass += z * surface.CellArea()
			}
		}
		if level == 0 {
			mass = 1
		}
		within = append(within, mass)
	}
	return within
}

func mean(values []float64) float64 { return vec.Sum(values) / float64(len(values)) }

func percent(score float64) string { return fmt.Sprintf("%.2f", score) }

func printRow(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

func printHeader(cells ...string) {
	printRow(cells...)
	fmt.Printf("|---%s|\n", strings.Repeat("|--:", len(cells)-1))
}
