package spline

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
)

const maxGroups = 1000

// A dataset is a list of observations, in the user's order.
type dataset struct {
	values []float64
	// labels names the groups. Data that are not grouped have one empty label.
	labels []string
	// member holds the index of each observation's label.
	member []int32
	// errorf makes an error that names where an observation came from.
	errorf func(i int, format string, args ...any) error
}

func ungrouped(values []float64, errorf func(int, string, ...any) error) dataset {
	return dataset{values, []string{""}, make([]int32, len(values)), errorf}
}

// listed returns the values given in a spec.
func listed(doc document, values []float64) dataset {
	return ungrouped(values, func(i int, format string, args ...any) error {
		return doc.at("data.values.%d", i).errorf(format, args...)
	})
}

// pick returns a copy of the values in the given rows.
func (d *dataset) pick(rows []int) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = d.values[row]
	}
	return values
}

// readData reads the columns that the spec names.
func (p *problem) readData(file models.File) (dataset, error) {
	wanted := []string{p.measure}
	if p.groupColumn != "" {
		wanted = append(wanted, p.groupColumn)
	}
	t, err := table.Read(file, wanted...)
	if err != nil {
		return dataset{}, err
	}
	columns := make([]int, len(wanted))
	for i, name := range wanted {
		var found bool
		// A lone column can only be the values, whatever it is called.
		if columns[i], found = t.Find(name); !found && i == 0 && t.Width() == 1 {
			columns[i] = 0
		} else if !found {
			return dataset{}, fmt.Errorf("%s: no column is called %q, as [data] in the spec asks; the header has %.40q",
				file.Name, name, t.Headers()[:min(len(t.Headers()), 20)])
		}
	}
	values, err := t.Numbers(columns[0])
	if err != nil {
		return dataset{}, err
	}
	data := ungrouped(values, t.Errorf)
	if p.groupColumn != "" {
		err = data.group(t.Text(columns[1]), p.earlier.labels())
	}
	return data, err
}

// group sorts the observations into groups by their labels, which may differ in case and spacing.
// The known labels get a group even if no observation has them.
func (d *dataset) group(cells, known []string) error {
	d.labels = slices.Clone(known)
	index := map[string]int32{}
	for g, label := range known {
		index[strings.ToLower(label)] = int32(g)
	}
	for i, cell := range cells {
		label := strings.Join(strings.Fields(cell), " ")
		key := strings.ToLower(label)
		if _, seen := index[key]; !seen {
			switch {
			case label == "":
				return d.errorf(i, "the group is missing")
			case len(d.labels) >= maxGroups:
				return d.errorf(i, "%q takes the data past the limit of %d groups", label, maxGroups)
			}
			index[key] = int32(len(d.labels))
			d.labels = append(d.labels, label)
		}
		d.member[i] = index[key]
	}

	slices.SortFunc(d.labels, func(a, b string) int {
		return cmp.Or(cmp.Compare(leadingNumber(a), leadingNumber(b)), cmp.Compare(a, b))
	})
	rank := make([]int32, len(d.labels))
	for g, label := range d.labels {
		rank[index[strings.ToLower(label)]] = int32(g)
	}
	for i, g := range d.member {
		d.member[i] = rank[g]
	}
	return nil
}

// leadingNumber puts the band 5-9 before 10-14.
func leadingNumber(label string) int {
	number, _ := strconv.Atoi(strings.TrimSuffix(label, strings.TrimLeft(label, "0123456789")))
	return number
}

func (p *problem) valuesTable(values []float64) models.Table {
	return models.Table{Key: "data", Title: "Data", Columns: []models.Column{{Name: p.measure, Numbers: values}}}
}

// Data returns the observations as the spec names them.
func (m *model) Data() models.Table {
	t := m.valuesTable(m.data.values)
	if m.groupColumn != "" {
		labels := make([]string, len(m.data.values))
		for i, g := range m.data.member {
			labels[i] = m.data.labels[g]
		}
		t.Columns = append(t.Columns, models.Column{Name: m.groupColumn, Text: labels})
	}
	return t
}
