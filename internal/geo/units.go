package geo

import (
	"cmp"
	"slices"

	"github.com/mcmc/mcmc/internal/table"
)

// A lengthUnit is a unit that a header may state.
type lengthUnit struct {
	km        float64
	spellings []string
}

// lengthUnits holds all of [Units], and some in which answers are not turned into km.
func lengthUnits() map[string]lengthUnit {
	km := Units()
	return map[string]lengthUnit{
		"km": {km["km"], []string{"kms", "kilometre", "kilometres", "kilometer", "kilometers"}},
		"m":  {km["m"], []string{"metre", "metres", "meter", "meters"}},
		"mi": {km["mi"], []string{"mile", "miles"}},
		"ft": {km["ft"], []string{"foot", "feet", "ftus", "usft"}},
		"yd": {3 * km["ft"], []string{"yds", "yard", "yards"}},
		"cm": {1e-5, []string{"centimetres", "centimeters"}},
		"mm": {1e-6, []string{"millimetres", "millimeters"}},
	}
}

// unitOf returns the last unit that a header states after its first word, or nothing.
func unitOf(header string) string {
	words, units := wordsOf(header), lengthUnits()
	for i := len(words) - 1; i > 0; i-- {
		for symbol, unit := range units {
			if words[i] == symbol || slices.Contains(unit.spellings, words[i]) {
				return symbol
			}
		}
	}
	return ""
}

// readLengths reads planar coordinates, both in the unit of the first that states one.
func (p *Places) readLengths(rows *table.Table, found pair, columns Columns) (err error) {
	var xUnit, yUnit string
	if headers := rows.Headers(); headers != nil {
		xUnit, yUnit = unitOf(headers[found.x]), unitOf(headers[found.y])
	}
	p.Unit = cmp.Or(xUnit, yUnit, columns.Unit)
	read := func(column int, unit string) ([]float64, error) {
		numbers := rows.Numbers
		if unit == "m" || unit == "ft" || unit == "yd" {
			numbers = rows.LargeNumbers
		}
		lengths, err := numbers(column)
		return converted(lengths, unit, p.Unit), err
	}
	if p.X, err = read(found.x, p.Unit); err == nil {
		p.Y, err = read(found.y, cmp.Or(yUnit, p.Unit))
	}
	return err
}

// In returns the places in another unit. If either unit is not known, they stay as they are.
func (p Places) In(unit string) Places {
	if p.Unit != "" && unit != "" {
		p.X, p.Y, p.Unit = converted(p.X, p.Unit, unit), converted(p.Y, p.Unit, unit), unit
	}
	return p
}

func converted(lengths []float64, from, to string) []float64 {
	if from == to {
		return lengths
	}
	units := lengthUnits()
	factor, scaled := units[from].km/units[to].km, make([]float64, len(lengths))
	for i, length := range lengths {
		scaled[i] = factor * length
	}
	return scaled
}
