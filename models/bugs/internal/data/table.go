package data

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
)

// indexedHeader matches the headers x[] and Y[,2] of the rectangular format of WinBUGS.
var indexedHeader = regexp.MustCompile(`^(.+?)\s*\[\s*(?:,\s*(\d{1,6})\s*)?\]$`)

// readTable makes a vector of each column that is wanted, and a matrix of columns such as Y[,1] and Y[,2].
func readTable(file models.File, wanted []string) (set Set, rows int, err error) {
	if text, isText := table.Decode(file.Content); isText {
		if body, found := bytes.CutSuffix(bytes.TrimRight(text, " \t\n"), []byte("\nEND")); found {
			file.Content = body
		}
	}
	t, err := table.Read(file, wanted...)
	if err != nil {
		return nil, 0, err
	}
	if t.Headers() == nil {
		return nil, 0, fmt.Errorf("%s: the table has no header; add a first line that names each column as the model does", file.Name)
	}
	if isByNode(t) {
		set, err = readByNode(t, file.Name)
		return set, 0, err
	}
	found := map[string]map[int][]float64{}
	for column, header := range t.Headers() {
		name, position := header, 1
		if parts := indexedHeader.FindStringSubmatch(header); parts != nil {
			if name = parts[1]; parts[2] != "" {
				position, _ = strconv.Atoi(parts[2]) // six digits
			}
		}
		if name = spelling(name, wanted, t.Headers()); name == "" {
			continue
		}
		if t.IsText(column) && !isLogical(t.Text(column)[0]) {
			return nil, 0, t.Errorf(0, "%s holds text, but the model needs numbers; number its categories from 1", name)
		}
		values, err := t.Measurements(column)
		if err != nil {
			return nil, 0, err
		}
		if found[name] == nil {
			found[name] = map[int][]float64{}
		} else if found[name][position] != nil {
			return nil, 0, fmt.Errorf("%s: two columns give %s; rename or remove one", file.Name, header)
		}
		found[name][position] = values
	}
	if len(found) == 0 {
		return nil, 0, fmt.Errorf("%s: the model uses none of the columns %.200q; name them as the model does", file.Name, strings.Join(t.Headers(), ", "))
	}
	set = Set{}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if set[name], err = joinColumns(file.Name, name, found[name]); err != nil {
			return nil, 0, err
		}
	}
	return set, t.Rows(), nil
}

// spelling returns the wanted name that a header stands for, or nothing. Case is ignored
// only where that leaves no choice among the names or among the headers.
func spelling(header string, wanted, headers []string) string {
	if slices.Contains(wanted, header) {
		return header
	}
	differs := func(name string) bool { return !strings.EqualFold(name, header) }
	if alike := slices.DeleteFunc(slices.Clone(wanted), differs); len(alike) == 1 && !slices.Contains(headers, alike[0]) {
		return alike[0]
	}
	return ""
}

func isLogical(cell string) bool {
	return strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false")
}

func joinColumns(file, name string, columns map[int][]float64) (Array, error) {
	a := Array{Dims: []int{len(columns[1])}, Values: columns[1], File: file}
	if len(columns) > 1 {
		a.Dims = append(a.Dims, len(columns))
	}
	for position := 1; position <= len(columns); position++ {
		if columns[position] == nil {
			return a, fmt.Errorf("%s: there is no column %s[,%d]; number the columns of a matrix from 1", file, name, position)
		} else if position > 1 {
			a.Values = append(a.Values, columns[position]...)
		}
	}
	return a, nil
}
