// Package job does what the commands ask for: it fits, checks and compares models, keeps
// the work in run folders, and sets out each result for a terminal, for JSON and for a report.
// It knows no model by name.
package job

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
)

// A Problem is a model with what it was built from.
type Problem struct {
	Family   string
	Settings models.Settings
	Model    models.Model
	// Truth is the point that the data were simulated from, or nil.
	Truth []float64

	// argument is the family's option that holds the model itself, if it has one.
	argument string
}

// NewProblem builds a family's model.
func NewProblem(family models.Family, settings models.Settings) (Problem, error) {
	model, err := family.Build(settings)
	if err != nil {
		return Problem{}, err
	}
	p := Problem{Family: family.Name, Settings: settings, Model: model, argument: family.Argument}
	if exemplar, ok := model.(models.Exemplar); ok {
		if x, isTruth := exemplar.Example(); isTruth {
			p.Truth = x
		}
	}
	return p, nil
}

// Point reads a point such as "mu=1,b[1,2]=0.5". What it leaves out comes from the model's example, or is drawn to suit the rest.
func (p Problem) Point(text string) ([]float64, error) {
	completer, ok := p.Model.(models.Completer)
	if !ok {
		return p.WholePoint(text)
	}
	x, err := p.readPoint(text)
	if err != nil {
		return nil, err
	}
	return x, completer.Complete(x, rand.New(rand.NewPCG(0, 0)))
}

// WholePoint is like Point, but draws nothing.
func (p Problem) WholePoint(text string) ([]float64, error) {
	x, err := p.readPoint(text)
	if i := slices.IndexFunc(x, math.IsNaN); i >= 0 {
		return nil, fmt.Errorf("%s needs a value", models.Names(p.Model.Params())[i])
	}
	return x, err
}

// readPoint leaves NaN where neither the text nor an example gives a value.
func (p Problem) readPoint(text string) ([]float64, error) {
	names := models.Names(p.Model.Params())
	x := slices.Repeat([]float64{math.NaN()}, len(names))
	if exemplar, ok := p.Model.(models.Exemplar); ok {
		example, _ := exemplar.Example()
		copy(x, example)
	}
	for text != "" {
		name, rest, _ := strings.Cut(text, "=")
		number, rest, _ := strings.Cut(rest, ",")
		i := slices.Index(names, strings.TrimSpace(name))
		if i < 0 {
			return nil, fmt.Errorf("there is no parameter %q; give name=value for any of %s", name, strings.Join(names[:min(len(names), 12)], ", "))
		}
		value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if err != nil {
			return nil, fmt.Errorf("%s must be a number, not %q", name, number)
		}
		x[i], text = value, rest
	}
	return x, nil
}

// String writes the problem much as it was typed.
func (p Problem) String() string {
	words := []string{p.Family}
	for _, key := range slices.Sorted(maps.Keys(p.Settings.Files)) {
		option, _, _ := strings.Cut(key, ".")
		if file := filepath.Base(p.Settings.Files[key].Name); option == p.argument {
			words[0] = file
		} else {
			words = append(words, "--"+option, file)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Settings.Values)) {
		if words = append(words, "--"+name); p.Settings.Values[name] != "true" {
			words = append(words, p.Settings.Values[name])
		}
	}
	return strings.Join(words, " ")
}

func (p Problem) describe() string {
	if n := p.observations(); n > 0 {
		return fmt.Sprintf("%s, with %s", p, count(n, "observation"))
	}
	return p.String()
}

// observations is zero for a model without pointwise likelihoods.
func (p Problem) observations() int {
	if data, ok := p.Model.(models.Pointwise); ok {
		return data.Observations()
	}
	return 0
}

// caveat says why the model's weights are no posterior, and is empty if they are one.
func (p Problem) caveat() string {
	if heuristic, ok := p.Model.(models.Heuristic); ok {
		return heuristic.Caveat()
	}
	return ""
}

func (p Problem) data() (data models.Table) {
	if observed, ok := p.Model.(models.Observed); ok {
		data = observed.Data()
	}
	return data
}

// fingerprint identifies the observed numbers and their order, however the file spelt them.
// Labels are left out, since a model with groups may be compared with one without.
func (p Problem) fingerprint() string {
	data := p.data()
	if data.Rows() == 0 {
		return ""
	}
	hash := sha256.New()
	for _, column := range data.Columns {
		_ = binary.Write(hash, binary.LittleEndian, column.Numbers) // a hash takes every write
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return format.Count(n) + " " + noun
}
