package drawsfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/mcmc/mcmc/internal/table"
)

var errNotStan = errors.New("not a Stan CSV file")

// stanConfig is what the comments above a Stan CSV file's header say.
type stanConfig struct {
	method                string
	samples, warmup, thin int
	savesWarmup, fixed    bool
}

// note takes in a comment. RStan's spelling is understood as well as CmdStan's.
func (c *stanConfig) note(comment []byte) {
	key, value, _ := strings.Cut(strings.TrimLeft(string(comment), `#" `), "=")
	value = strings.TrimSpace(value)
	if end := strings.IndexAny(value, " \t,;\""); end >= 0 {
		value = value[:end]
	}
	number, _ := strconv.Atoi(value)
	switch strings.TrimSpace(key) {
	case "method":
		c.method = value
	case "num_samples":
		c.samples = number
	case "num_warmup", "warmup":
		c.warmup = number
	case "thin":
		c.thin = number
	case "save_warmup":
		c.savesWarmup = value == "1" || value == "true"
	case "algorithm":
		c.fixed = value == "fixed_param"
	}
}

// thinned returns how many rows a number of iterations leaves.
func (c *stanConfig) thinned(iterations int) int {
	if iterations <= 0 {
		return 0
	}
	return (iterations-1)/max(c.thin, 1) + 1
}

func (c *stanConfig) warmupRows() int {
	if !c.savesWarmup || c.fixed {
		return 0
	}
	return c.thinned(c.warmup)
}

// findStanChain measures a Stan CSV file. Parsing reads it again, so that its text is never all in memory.
func findStanChain(path string, open func() (io.ReadCloser, error)) (chain, error) {
	file, err := open()
	if err != nil {
		return chain{}, err
	}
	defer file.Close()
	lines := newLineReader(path, file)
	config, names, err := readStanHeader(lines)
	if err != nil {
		return chain{}, err
	}

	c := chain{source: path, names: names}
	rows, warmup := 0, config.warmupRows()
	for lines.next() {
		switch {
		case bytes.HasPrefix(lines.text, []byte("# Adaptation terminated")):
			warmup = rows
		case lines.isComment():
		case bytes.HasPrefix(lines.text, []byte("lp__,")):
			return chain{}, lines.errorf("a second header starts here; give each chain as a file of its own")
		case lines.cutOff:
			c.unfinished, c.warning = true, lines.errorf("the last line is cut off, and is left out").Error()
		default:
			rows++
		}
	}
	c.length = max(rows-warmup, 0)
	if stated := config.thinned(config.samples); c.length < stated {
		c.unfinished, c.warning = true, fmt.Sprintf("%s ends after %d of its %d draws", path, c.length, stated)
	}
	c.fill = func(columns [][]float64, stride int) error {
		file, err := open()
		if err != nil {
			return err
		}
		defer file.Close()
		return parseRows(newLineReader(path, file), 1+warmup, stride, names, columns)
	}
	return c, lines.err()
}

// readStanHeader reads up to the row of names. It returns errNotStan for what is better read as a table.
func readStanHeader(lines *lineReader) (config stanConfig, names []string, err error) {
	comments, found := 0, lines.next()
	for ; found && lines.isComment(); found = lines.next() {
		config.note(lines.text)
		comments++
	}
	if config.method != "" && !strings.HasPrefix(config.method, "sampl") && bytes.HasPrefix(lines.text, []byte("lp_")) {
		return config, nil, fmt.Errorf("%s holds the output of Stan's %.40q method, not a Markov chain", lines.path, config.method)
	}
	if !found || comments == 0 || !bytes.HasPrefix(lines.text, []byte("lp__,")) {
		return config, nil, errNotStan
	}
	if bytes.Count(lines.text, []byte(",")) >= table.MaxColumns {
		return config, nil, lines.errorf("the header has more than the limit of %d columns", table.MaxColumns)
	}
	seen := map[string]bool{}
	for column := range strings.SplitSeq(string(lines.text), ",") {
		name := bracketName(strings.TrimSpace(column))
		if name == "" || seen[name] {
			return config, nil, lines.errorf("column %d needs a name of its own, not %.40q", len(names)+1, name)
		}
		names, seen[name] = append(names, name), true
	}
	// A parameter may be called chain, but only Stan's settings show that it is one.
	if config.method == "" && (seen["chain"] || seen[".chain"]) {
		return config, nil, errNotStan
	}
	return config, names, nil
}

// parseRows fills columns from every stride-th of the rows that follow the first skip lines that are not comments.
func parseRows(lines *lineReader, skip, stride int, names []string, columns [][]float64) error {
	// Rows are gathered in blocks, so that each column is written a few cache lines at a time.
	const blockRows = 32
	width, length := len(columns), len(columns[0])
	block := make([]float64, min(blockRows, length)*width)
	for start := 0; start < length; start += blockRows {
		rows := min(blockRows, length-start)
		for row := 0; row < rows; {
			switch {
			case !lines.next():
				return cmp.Or(lines.err(), fmt.Errorf("%s changed while it was being read", lines.path))
			case lines.isComment():
			case skip > 0:
				skip--
			default:
				if err := parseRow(block[row*width:(row+1)*width], lines, names); err != nil {
					return err
				}
				row, skip = row+1, stride-1
			}
		}
		for i, column := range columns {
			for row := range rows {
				column[start+row] = block[row*width+i]
			}
		}
	}
	return nil
}

// parseRow parses the first cells of a row.
func parseRow(values []float64, lines *lineReader, names []string) error {
	if cells := bytes.Count(lines.text, []byte(",")) + 1; cells != len(names) {
		return lines.errorf("the row has %d cells, but the header has %d", cells, len(names))
	}
	rest := lines.text
	for i := range values {
		value, size, ok := parseDecimal(rest)
		if ok && size < len(rest) && rest[size] == ',' {
			values[i], rest = value, rest[size+1:]
			continue
		}
		var cell []byte
		cell, rest, _ = bytes.Cut(rest, []byte(","))
		if values[i], ok = table.ParseFloat(string(bytes.TrimSpace(cell))); !ok {
			return lines.errorf("%.40q in column %.40q is not a number", cell, names[i])
		}
	}
	return nil
}
