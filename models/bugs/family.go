package bugs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/bugs/internal/data"
	"github.com/mcmc/mcmc/models/bugs/internal/graph"
	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

// template is a small model to start from.
const template = `# A straight line. Run it with: mcmc run model.bug --data data.csv --monitor a,b,sigma
# The data are a table with the columns x and y, or the same names in JSON or an R dump.
model {
  for (i in 1:length(y)) {
    y[i] ~ dnorm(a + b * x[i], tau) # the second parameter is a precision, 1 / sd^2
  }
  a ~ dnorm(0, 1.0E-6)
  b ~ dnorm(0, 1.0E-6)
  sigma ~ dunif(0, 100)
  tau <- 1 / sigma^2
}
`

// Family returns the models that are written in the JAGS dialect of the BUGS language.
// Its Build takes the model's text as the file "model".
func Family() models.Family {
	return models.Family{
		Name:    "bugs",
		Summary: "a model of your own in the BUGS language, as JAGS reads it; its path alone will do",
		Options: []models.Option{
			{Name: "model", Kind: models.FileOption},
			{Name: "data", Kind: models.FilesOption, Usage: "a `file` of data: R dump, JSON, or a table whose columns become vectors; may be repeated"},
			{Name: "inits", Kind: models.FilesOption, Usage: "a `file` of starting values, in the same forms; may be repeated (default: a search finds some)"},
			{Name: "monitor", Kind: models.ListOption, Usage: "the `nodes` to report, as in beta,sigma,y[3] (default: the unobserved stochastic nodes)"},
		},
		Argument:   "model",
		Extensions: []string{".bug", ".bugs", ".jags", ".jag"},
		Build:      build,
		Template:   template,
	}
}

func build(settings models.Settings) (models.Model, error) {
	source, isText := data.Source(settings.Files["model"])
	if !isText {
		return nil, fmt.Errorf("%s: the file is not plain text; save the model as text in UTF-8", source.Name)
	}
	file, err := syntax.Parse(source)
	if err != nil {
		return nil, err
	}
	mentioned, defined := file.Names()
	in := Input{Data: data.Set{}, Monitors: splitMonitors(settings.Values["monitor"])}
	counts := data.Set{}
	for _, given := range settings.AllFiles("data") {
		set, rows, err := data.Read(given, mentioned)
		if err == nil {
			err = in.Data.Merge(set)
		}
		if err != nil {
			return nil, err
		}
		for _, name := range rowCounts(file, set, rows) {
			counts[name] = data.Array{Dims: []int{1}, Values: []float64{float64(rows)}, File: given.Name}
		}
	}
	for name, count := range counts {
		if _, isGiven := in.Data[name]; !isGiven && !slices.Contains(defined, name) {
			in.Data[name] = count
		}
	}
	for _, given := range settings.AllFiles("inits") {
		sets, err := data.ReadStarts(given, defined)
		if err != nil {
			return nil, err
		}
		in.Inits = append(in.Inits, sets...)
	}
	if settings.Progress != nil {
		in.Progress = func(nodes int) { settings.Progress("Compiling: " + format.Count(nodes) + " nodes so far") }
	}
	model, err := Compile(file, in)
	if err != nil {
		return nil, err
	}
	// Without data, simulation is plainly what is wanted. With them, a name is more likely to be wrong.
	if model.posterior.PriorOnly && len(in.Data) > 0 {
		var names []string
		for _, n := range model.outcomes() {
			if name := n.Variable().Name; !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		model.notes = append(model.notes, "no observation depends on an unknown, so these are draws from the prior; check that the data give "+graph.Some(names))
	}
	return model.withPrior(), nil
}

// rowCounts finds the names that stand for the number of a table's rows, which a table has no way to give:
// N, where a loop over 1:N picks a column's rows with its counter.
func rowCounts(file *syntax.File, columns data.Set, rows int) (names []string) {
	if rows == 0 {
		return nil
	}
	syntax.Walk(slices.Concat(file.Data, file.Model), func(node syntax.Node) {
		loop, isLoop := node.(*syntax.Loop)
		if !isLoop {
			return
		}
		over, isRange := loop.Over.(*syntax.Range)
		if !isRange || bareName(over.To) == "" {
			return
		}
		syntax.Walk(loop.Body, func(node syntax.Node) {
			if v, ok := node.(*syntax.Variable); ok && columns[v.Name].Values != nil && v.Indices != nil && bareName(v.Indices[0]) == loop.Counter {
				names = append(names, bareName(over.To))
			}
		})
	})
	return names
}

// bareName is empty unless e is a name without indices.
func bareName(e syntax.Expr) string {
	if v, ok := e.(*syntax.Variable); ok && v.Indices == nil {
		return v.Name
	}
	return ""
}

// splitMonitors splits at the commas and spaces that are outside brackets.
func splitMonitors(list string) []string {
	depth := 0
	separate := func(r rune) rune {
		switch {
		case r == '[':
			depth++
		case r == ']':
			depth--
		case depth == 0 && strings.ContainsRune(`, ;"'`, r):
			return '\n'
		case r == ' ':
			return -1
		}
		return r
	}
	return strings.Fields(strings.Map(separate, list))
}
