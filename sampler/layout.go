package sampler

import (
	"cmp"

	"github.com/mcmc/mcmc/models"
)

// A Layout says what the row of one draw holds: the Statistics, and then the Names.
type Layout struct {
	// Statistics describe the step, under Stan's names. The first is lp__, the log density.
	Statistics []string
	// Names are the quantities that the model reports, and then any coordinates that are not among them.
	Names []string
	// Reported is the number of the former.
	Reported int
	// NUTS says that the statistics are all of those that Stan's NUTS gives.
	NUTS bool

	// coordinates gives each coordinate's place among the names.
	coordinates []int
	// most is the number of draws that a chain holds in memory, or zero for all.
	most int
}

// NewLayout returns the layout of a run's draws.
func NewLayout(model models.Model, options Options) Layout {
	options.Method = cmp.Or(options.Method, Auto)
	l := Layout{Statistics: []string{"lp__"}, Names: models.Names(models.Reported(model)), NUTS: alwaysNUTS(model, options)}
	_, steps := model.(models.Stepper)
	_, differentiable := model.(models.Differentiable)
	if l.NUTS {
		l.Statistics = append(l.Statistics, "accept_stat__", "stepsize__", "treedepth__", "n_leapfrog__", "divergent__", "energy__")
	} else if options.Method == Auto && (steps || differentiable) {
		l.Statistics = append(l.Statistics, "divergent__")
	}

	l.Reported = len(l.Names)
	places := make(map[string]int, l.Reported)
	for i, name := range l.Names {
		places[name] = i
	}
	for _, name := range models.Names(model.Params()) {
		place, reported := places[name]
		if !reported {
			place, l.Names = len(l.Names), append(l.Names, name)
		}
		l.coordinates = append(l.coordinates, place)
	}
	if options.BoundMemory {
		// However wide the rows, enough are held to meet the targets several times over.
		const mostValues, mostDraws = 1 << 25, 1_000_000
		chains := max(1, cmp.Or(options.Chains, DefaultChains))
		l.most = max(min(mostValues/(len(l.Names)+1), mostDraws)/chains, int(16*max(options.Targets.ESS, DefaultESS))/chains, 1000)
	}
	return l
}

// Width returns the length of a row.
func (l Layout) Width() int { return len(l.Statistics) + len(l.Names) }

// Stride returns [Result.Stride] for chains of some length.
func (l Layout) Stride(length int) int {
	stride := 1
	for l.most > 0 && (length-1)/stride >= l.most {
		stride *= 2
	}
	return stride
}

// describe fills in a row's statistics.
func (l *Layout) describe(row []float64, t *models.Transition) {
	divergent := 0.0
	if t.Divergent {
		divergent = 1
	}
	row[0] = t.Prior + t.Likelihood
	if path := &t.Trajectory; l.NUTS {
		copy(row[1:], []float64{path.Acceptance, path.StepSize, float64(path.Depth), float64(path.Leapfrogs), divergent, path.Energy})
	} else if len(l.Statistics) > 1 {
		row[1] = divergent
	}
}
