package drawsfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/mcmc/mcmc/internal/parallel"
	"github.com/mcmc/mcmc/internal/table"
)

// MaxValues is the most numbers that one set of draws may hold.
const MaxValues = 1_000_000_000

// ErrNoDraws is why chains that are all empty cannot be read.
var ErrNoDraws = errors.New("there are no draws to read")

// A chain has been found and measured, but not yet parsed.
type chain struct {
	// source names the chain in messages.
	source string
	names  []string
	length int
	// unfinished is set if the file shows that its run stopped early.
	unfinished bool
	warning    string
	// fill parses every stride-th draw into the first columns, which have the same length.
	fill func(columns [][]float64, stride int) error
}

// Read reads Stan CSV files, each a chain, or tables with a chain column. Chains must have the
// same length, except that files which show that they were cut short shorten the rest.
func Read(paths ...string) (*Draws, error) { return read(paths, nil) }

// A Selection says which draws to read from the files of a [Writer].
type Selection struct {
	// Stride returns the step from one draw that is read to the next, for chains of some length.
	Stride func(length int) int
	LogLik bool
}

// Read reads the chains of a run that may have stopped early. It leaves out
// those without draws, and cuts the rest to the shortest.
func (s Selection) Read(paths ...string) (*Draws, error) { return read(paths, &s) }

func read(paths []string, own *Selection) (*Draws, error) {
	found := make([][]chain, len(paths))
	err := parallel.Each(runtime.GOMAXPROCS(0), len(paths), func(i int) (err error) {
		found[i], err = findChains(paths[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	draws := &Draws{}
	var chains []chain
	for _, c := range slices.Concat(found...) {
		if c.warning != "" {
			draws.Warnings = append(draws.Warnings, c.warning)
		}
		draws.Found, c.unfinished = append(draws.Found, c.length), c.unfinished || own != nil
		switch {
		case c.length > 0:
			chains = append(chains, c)
		case own == nil:
			return nil, fmt.Errorf("%s has no draws after warm-up", c.source)
		}
	}
	if err := draws.measure(chains); err != nil {
		return nil, err
	}
	names := chains[0].names
	if own != nil {
		draws.Stride = own.Stride(draws.Span)
		if i := slices.Index(names, logLikName+"[1]"); i >= 0 && !own.LogLik {
			names = names[:i]
		}
	}
	if draws.Length = (draws.Span-1)/draws.Stride + 1; draws.Length > MaxValues/draws.Chains/len(names) {
		return nil, fmt.Errorf("the draws hold more than the limit of %d numbers; thin them", MaxValues)
	}
	values := draws.allocate(names)
	err = parallel.Each(runtime.GOMAXPROCS(0), len(chains), func(c int) error {
		columns := make([][]float64, len(values))
		for i := range columns {
			columns[i] = values[i][c*draws.Length : (c+1)*draws.Length]
		}
		return chains[c].fill(columns, draws.Stride)
	})
	if err != nil {
		return nil, err
	}
	return draws, nil
}

// measure sets the shape of d, if the chains agree on one.
func (d *Draws) measure(chains []chain) error {
	if len(chains) == 0 {
		return ErrNoDraws
	}
	byLength := func(a, b chain) int { return cmp.Compare(a.length, b.length) }
	shortest, longest := slices.MinFunc(chains, byLength), slices.MaxFunc(chains, byLength)
	for _, c := range chains {
		if err := sameColumns(chains[0], c); err != nil {
			return err
		}
		if c.length < longest.length && !c.unfinished {
			return fmt.Errorf("%s has %d draws but %s has %d; chains must have the same length", c.source, c.length, longest.source, longest.length)
		}
	}
	d.Chains, d.Span, d.Stride = len(chains), shortest.length, 1
	if shortest.length < longest.length {
		d.Warnings = append(d.Warnings, fmt.Sprintf("only the first %d draws of each chain are used, since %s has no more", d.Span, shortest.source))
	}
	return nil
}

func sameColumns(a, b chain) error {
	const advice = "the chains must come from one model"
	for i := range min(len(a.names), len(b.names)) {
		if a.names[i] != b.names[i] {
			return fmt.Errorf("%s has the column %.40q where %s has %.40q; %s", b.source, b.names[i], a.source, a.names[i], advice)
		}
	}
	if len(a.names) != len(b.names) {
		return fmt.Errorf("%s has %d columns but %s has %d; %s", b.source, len(b.names), a.source, len(a.names), advice)
	}
	return nil
}

// findChains streams a Stan CSV file, however large, and loads anything else as a table.
func findChains(path string) ([]chain, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return os.Open(path) }
	if info.Mode().IsRegular() {
		if c, err := findStanChain(path, open); !errors.Is(err, errNotStan) {
			return []chain{c}, err
		}
	}
	file, err := table.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() { // a pipe can be read only once
		open = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(file.Content)), nil }
		if c, err := findStanChain(path, open); !errors.Is(err, errNotStan) {
			return []chain{c}, err
		}
	}
	return findTableChains(file)
}
