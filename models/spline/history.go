package spline

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/mcmc/mcmc/models"
)

const (
	historyFile    = "posterior.toml"
	historyVersion = 1
	// maxLogHeight is far deeper than any data reach, yet leaves digits to normalise with.
	maxLogHeight = 1e12
)

const historyHeader = `# A posterior as control points. Give this file to --prior to update it with new data.
#
# Each point is [position, log of the density]. A parabola runs through every three.
# The middle one of the three also says how far the log may be out, over all batches,
# or is -inf where the density is zero.

`

// A history is what earlier batches of data left behind.
type history struct {
	// batches holds a fingerprint of each. It is nil if there were none.
	batches []string
	// priors holds, by group label, a curve for each unknown.
	priors map[string][]prior
}

type historyHead struct {
	Version int      `toml:"version"`
	Batches []string `toml:"batches" comment:"A fingerprint of each batch of data so far."`
}

type curveHead struct {
	Name      string  `toml:"name"`
	Group     string  `toml:"group,omitempty"`
	Unit      string  `toml:"unit,omitempty"`
	Variation float64 `toml:"total_variation" comment:"The most that any probability, and the mean, differ from fitting all batches at once."`
	Shift     float64 `toml:"shift_of_mean"`
}

func (h history) labels() []string { return slices.Sorted(maps.Keys(h.priors)) }

// priorsOf returns a group's saved priors, or the drawn ones if it is new.
func (p *problem) priorsOf(label string) []prior {
	priors, saved := p.earlier.priors[label]
	if !saved {
		for _, u := range p.unknowns {
			priors = append(priors, u.Distribution)
		}
	}
	return priors
}

// fingerprint identifies the data, whatever their order.
func (m *model) fingerprint() string {
	hash := fnv.New64a()
	for _, g := range m.groups {
		if g.sample.size > 0 {
			hash.Write([]byte(g.label))
			_ = binary.Write(hash, binary.LittleEndian, slices.Concat(g.sample.values, g.sample.counts)) // A hash never fails.
		}
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

// Export returns the posterior as control points, or nothing if Interpret says that it cannot be saved.
func (m *model) Export(models.Posterior) ([]models.File, error) {
	if m.unsavable() != "" {
		return nil, nil
	}
	out := bytes.NewBufferString(historyHeader)
	encoder := toml.NewEncoder(out)
	err := encoder.Encode(historyHead{historyVersion, append(slices.Clone(m.earlier.batches), m.fingerprint())})
	for g, saved := range m.saved() {
		for i, u := range m.unknowns {
			out.WriteString("\n[[curve]]\n")
			err = errors.Join(err, encoder.Encode(curveHead{u.name, m.groups[g].label, u.unit, saved.variation, saved.shifts[i]}))
			writePoints(out, saved.curves[i].arcs)
		}
	}
	return []models.File{{Name: historyFile, Content: out.Bytes()}}, err
}

// unsavable says why the posterior cannot be saved, or is empty if it can.
func (m *model) unsavable() string {
	if m.shape != nil {
		return "the learnt heights depend on one another"
	}
	if slices.ContainsFunc(m.saved(), func(s savedGroup) bool { return s.curves == nil }) {
		return "it is too narrow or too broken to follow"
	}
	return ""
}

func writePoints(out *bytes.Buffer, arcs []arc) {
	fmt.Fprintf(out, "points = [\n  [%v, %v],\n", arcs[0].low, arcs[0].left)
	for i, a := range arcs {
		if i > 0 && arcs[i-1].high < a.low {
			fmt.Fprintf(out, "  [%v, -inf], [%v, %v],\n", interval{arcs[i-1].high, a.low}.middle(), a.low, a.left)
		}
		fmt.Fprintf(out, "  [%v, %v, %.3g], [%v, %v],\n", a.middle(), a.centre, a.slack, a.high, a.right)
	}
	out.WriteString("]\n")
}

// readHistory reads what Export wrote, and checks that it suits the spec.
func (p *problem) readHistory(file models.File) (history, error) {
	var saved struct {
		historyHead
		Curve []struct {
			curveHead
			Points [][]float64
		}
	}
	doc, err := decode(file, &saved)
	switch {
	case p.shape != nil:
		return history{}, errors.New("--prior cannot be used with uncertainty, since a learnt shape is not saved; fit all the batches together")
	case saved.Version > historyVersion:
		return history{}, doc.at("version").errorf("the file is in format %d, which needs a later version of mcmc", saved.Version)
	case err != nil:
		return history{}, fmt.Errorf("%w; --prior takes the %s of an earlier run", err, historyFile)
	case saved.Version < 1 || len(saved.Batches) == 0 || len(saved.Curve) == 0:
		return history{}, doc.at("version").errorf("this is not the %s of an earlier run", historyFile)
	case len(saved.Curve)%len(p.unknowns) != 0:
		return history{}, doc.at("curve").errorf("the spec has both a stretch and a shift, but the saved posterior does not")
	}

	h := history{saved.Batches, map[string][]prior{}}
	seen := map[string]bool{}
	for k, c := range saved.Curve {
		i := k % len(p.unknowns)
		switch u := p.unknowns[i]; {
		case c.Name != u.name || c.Unit != u.unit:
			return h, doc.at("curve.%d.name", k).errorf("this is a posterior of %q, but the spec needs one of %q",
				axis(c.Name, c.Unit).Label, axis(u.name, u.unit).Label)
		case (c.Group == "") != (p.groupColumn == ""):
			return h, doc.at("curve.%d.group", k).errorf("the saved posterior and the spec must both have groups, or neither")
		case len(h.priors[c.Group]) != i || i == 0 && seen[strings.ToLower(c.Group)]:
			return h, doc.at("curve.%d.group", k).errorf("this curve is repeated or out of order")
		}
		curve, fault := readPoints(c.Points)
		if fault != nil {
			return h, doc.at("curve.%d.points.%d", k, fault.Index).errorf("%w", fault)
		}
		h.priors[c.Group], seen[strings.ToLower(c.Group)] = append(h.priors[c.Group], curve), true
	}
	return h, nil
}

func readPoints(points [][]float64) (*logCurve, *PointError) {
	for i, point := range points {
		gap := i%2 == 1 && len(point) == 2 && math.IsInf(point[1], -1)
		if !gap && (len(point) != 2+i%2 || !usable(point[0]) || !(math.Abs(point[1]) <= maxLogHeight)) {
			return nil, &PointError{i, "is damaged"}
		}
	}
	var arcs []arc
	for i := 1; i < len(points); i += 2 {
		if i+1 == len(points) {
			return nil, &PointError{i, "needs another after it"}
		}
		left, centre, right := points[i-1], points[i], points[i+1]
		span := interval{left[0], right[0]}
		switch {
		case !(span.width() > 0 && math.Abs(centre[0]-span.middle()) <= 1e-6*span.width()):
			return nil, &PointError{i, "must lie midway from the point before it up to the next"}
		case len(centre) == 2:
		case !(centre[2] >= 0):
			return nil, &PointError{i, "is damaged"}
		default:
			arcs = append(arcs, arc{span, left[1], centre[1], right[1], centre[2]})
		}
	}
	if len(arcs) > 0 {
		if curve := newLogCurve(arcs); usable(curve.logArea) {
			return curve, nil
		}
	}
	return nil, &PointError{0, "starts a curve with no area"}
}
