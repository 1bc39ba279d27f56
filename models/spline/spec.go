package spline

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/mcmc/mcmc/models"
)

// A spec is a user's TOML file, as specs/flat.toml explains it.
type spec struct {
	Data struct {
		Name, Unit, Group string
		Values            []float64
	}
	Likelihood *struct {
		curveSpec
		Uncertainty float64
	}
	Stretch *struct {
		curveSpec
		Unit string
		Per  *float64
	}
	Shift *struct {
		curveSpec
		Unit string
	}
}

type curveSpec struct {
	Name   string
	Points [][]float64
	DF     *float64
}

// A problem is a checked spec: all that a model is, apart from its data. Nothing changes it once it is built.
type problem struct {
	// measure, unit and groupColumn describe the data.
	measure, unit, groupColumn string

	likelihood drawing
	per        float64
	// standard is the likelihood at a stretch of one and no shift, with the heights as drawn.
	standard *Distribution
	// shape is nil unless the heights are learnt.
	shape *shape

	// unknowns are the stretch, the shift, or both in that order.
	unknowns          []drawing
	stretches, shifts bool

	// earlier is the posterior that stands in for the drawn priors, if there is one.
	earlier history
}

// A drawing is a curve of the spec.
type drawing struct {
	name, unit string
	curve      *Curve
	*Distribution
}

// readSpec returns a spec's problem and the values that it lists.
func readSpec(file models.File) (*problem, dataset, error) {
	var s spec
	doc, err := decode(file, &s)
	if err == nil && len(s.Data.Values) > 0 {
		err = doc.checkCommas("data.values")
	}
	if err != nil {
		return nil, dataset{}, err
	}
	p := &problem{
		measure: cmp.Or(s.Data.Name, "value"), unit: s.Data.Unit, groupColumn: s.Data.Group,
		per: 1, stretches: s.Stretch != nil, shifts: s.Shift != nil,
	}
	switch {
	case s.Likelihood == nil || !p.stretches && !p.shifts:
		err = doc.at("likelihood").errorf("a spec needs a [likelihood], and a [stretch] or a [shift]; `mcmc template spline` prints one to start from")
	case strings.EqualFold(p.measure, p.groupColumn):
		err = doc.at("data.group").errorf("the groups need a column other than that of the values")
	default:
		if err = p.readUnknowns(doc, s); err == nil {
			err = p.readLikelihood(doc, s)
		}
	}
	return p, listed(doc, s.Data.Values), err
}

func (p *problem) readUnknowns(doc document, s spec) error {
	if s.Stretch != nil {
		stretch, err := p.draw(doc, "stretch", s.Stretch.curveSpec, s.Stretch.Unit)
		if err != nil {
			return err
		}
		if first, _ := stretch.curve.Range(); first < 0 {
			i := slices.IndexFunc(s.Stretch.Points, func(point []float64) bool { return point[0] < 0 })
			return doc.at("stretch.points.%d", i).errorf("a stretch cannot be negative")
		}
		if s.Stretch.Per != nil {
			p.per = *s.Stretch.Per
		}
		if !(p.per >= 1e-15 && p.per <= 1e15) {
			return doc.at("stretch.per").errorf("per must be a positive number, such as 100 for percentages or 1 for multiples")
		}
		p.unknowns = append(p.unknowns, stretch)
	}
	if s.Shift != nil {
		shift, err := p.draw(doc, "shift", s.Shift.curveSpec, s.Shift.Unit)
		if err != nil {
			return err
		}
		p.unknowns = append(p.unknowns, shift)
	}
	return nil
}

func (p *problem) readLikelihood(doc document, s spec) (err error) {
	if p.likelihood, err = p.draw(doc, "likelihood", s.Likelihood.curveSpec, ""); err != nil {
		return err
	}
	curve := p.likelihood.curve.dividedBy(p.per)
	if p.standard, err = NewDistribution(curve); err != nil {
		return doc.at("likelihood.points").errorf("%w", err)
	}
	if s.Likelihood.Uncertainty != 0 {
		if p.shape, err = newShape(curve, s.Likelihood.Uncertainty); err != nil {
			return doc.at("likelihood.uncertainty").errorf("%w", err)
		}
	}
	return nil
}

// draw fits the curve of one table of the spec.
func (p *problem) draw(doc document, table string, s curveSpec, unit string) (drawing, error) {
	d := drawing{name: cmp.Or(s.Name, table), unit: unit}
	if err := p.checkName(d.name); err != nil {
		return d, doc.at("%s.name", table).errorf("the name %q %w", d.name, err)
	}
	points := make([]Point, len(s.Points))
	for i, pair := range s.Points {
		if len(pair) != 2 {
			return d, doc.at("%s.points.%d", table, i).errorf("point %d must be [position, height], with no commas inside either number", i+1)
		}
		points[i] = Point{pair[0], pair[1]}
	}
	df := 0.0
	if s.DF != nil {
		if df = *s.DF; df == 0 {
			return d, doc.at("%s.df", table).errorf("%w, but is 0", ErrDF)
		}
	}
	var err error
	if d.curve, err = Fit(points, df); err == nil {
		d.Distribution, err = NewDistribution(d.curve)
	}
	switch fault, inPoint := errors.AsType[*PointError](err); {
	case inPoint:
		err = doc.at("%s.points.%d", table, fault.Index).errorf("%w", err)
	case errors.Is(err, ErrDF):
		err = doc.at("%s.df", table).errorf("%w", err)
	case err != nil:
		err = doc.at("%s.points", table).errorf("%w", err)
	}
	return d, err
}

// checkName keeps names apart from each other, and from what the command line and draws files reserve.
func (p *problem) checkName(name string) error {
	switch {
	case strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune(" _-", r)
	}):
		return errors.New("may hold only letters, digits, spaces, _ and -")
	case name == "prior", name == "posterior", name == "log_lik", strings.HasSuffix(name, "__"), strings.HasPrefix(name, heightPrefix):
		return errors.New("is reserved")
	case slices.ContainsFunc(p.unknowns, func(u drawing) bool { return u.name == name }):
		return errors.New("is used twice")
	}
	return nil
}
