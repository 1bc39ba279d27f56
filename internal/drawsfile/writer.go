package drawsfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
)

const (
	// trailer stands where Stan writes its timings. CmdStanPy finds the end of the draws by it.
	trailer = "#\n#\n"
	// countFormat pads the number of draws, so that it can be rewritten in place.
	countFormat = "%-12d"

	flushBytes    = 256 << 10
	flushInterval = time.Second
	// longestCell is the length of -1.2345678901234567e-123 and a comma.
	longestCell = 25
)

// A Header describes one chain's file.
type Header struct {
	Model string
	// Algorithm names the sampler. Readers take "hmc" to promise Stan's NUTS columns.
	Algorithm string
	// Chain counts from 1.
	Chain  int
	Seed   uint64
	Warmup int
	// Names are those of a point's coordinates, such as beta[1,2].
	Names []string
	// Observations is the number of pointwise log-likelihoods in a row, which may be zero.
	Observations int
}

// Size returns the most bytes that the rows of a chain of the given length take.
func (h Header) Size(draws int) int64 {
	return int64(draws) * int64(1+len(h.Names)+h.Observations) * longestCell
}

// A File is where a Writer writes. An *os.File that is open for reading and writing is one.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Truncate(size int64) error
}

// A Writer streams one chain to a Stan CSV file. Rows go out in batches, at least once a second
// while they keep coming, and each batch leaves a complete file that states its true length.
type Writer struct {
	file   File
	header Header
	// The offsets of the number of draws, the first row and the trailer.
	countAt, rowsAt, end int64

	pending     []byte
	rows, saved int
	flushed     time.Time
	err         error
}

// NewWriter writes the header to an empty file, which the Writer then owns.
func NewWriter(file File, header Header) (*Writer, error) {
	text := fmt.Appendf(nil, "# model = %s\n# method = sample\n# num_samples = ", safeName(header.Model))
	w := &Writer{file: file, header: header, countAt: int64(len(text))}
	text = fmt.Appendf(text, countFormat+"\n# num_warmup = %d\n# save_warmup = 0\n# thin = 1\n# algorithm = %s\n# id = %d\n# seed = %d\n",
		0, header.Warmup, safeName(header.Algorithm), header.Chain, header.Seed)
	text = append(text, strings.Join(append([]string{"lp" + samplerSuffix}, stanNames(header.Names)...), ",")...)
	for i := range header.Observations {
		text = fmt.Appendf(text, ",%s.%d", logLikName, i+1)
	}
	w.pending = append(w.pending, text...)
	w.pending = append(w.pending, '\n')
	w.rowsAt = int64(len(w.pending))
	if err := w.Flush(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return w, nil
}

// Write adds a draw: its log density, its point and its pointwise log-likelihoods.
func (w *Writer) Write(logDensity float64, point, logLik []float64) error {
	if w.err != nil {
		return w.err
	}
	if len(point) != len(w.header.Names) || len(logLik) != w.header.Observations {
		return fmt.Errorf("a draw has %d coordinates and %d log-likelihoods, but its file has columns for %d and %d",
			len(point), len(logLik), len(w.header.Names), w.header.Observations)
	}
	row := appendFloat(w.pending, logDensity)
	for _, values := range [...][]float64{point, logLik} {
		for _, x := range values {
			row = appendFloat(append(row, ','), x)
		}
	}
	row = append(row, '\n')
	w.pending = row
	w.rows++
	if len(w.pending) >= flushBytes || time.Since(w.flushed) >= flushInterval {
		return w.Flush()
	}
	return nil
}

// appendFloat writes the shortest text that reads back as x, with Stan's spelling of the rest.
func appendFloat(text []byte, x float64) []byte {
	switch {
	case math.IsNaN(x):
		return append(text, "nan"...)
	case math.IsInf(x, 1):
		return append(text, "inf"...)
	case math.IsInf(x, -1):
		return append(text, "-inf"...)
	}
	return strconv.AppendFloat(text, x, 'g', -1, 64)
}

// Rows returns the number of draws so far.
func (w *Writer) Rows() int { return w.rows }

// Flush hands the draws so far to the operating system. If that fails, the file keeps those of the last flush.
func (w *Writer) Flush() error {
	if w.err != nil || len(w.pending) == 0 {
		return w.err
	}
	size := int64(len(w.pending))
	w.pending = append(w.pending, trailer...)
	_, err := w.file.WriteAt(w.pending, w.end)
	if err == nil {
		w.end, w.saved = w.end+size, w.rows
		err = w.writeCount()
	}
	if err != nil {
		w.rows = w.saved
		w.err = fmt.Errorf("cannot save chain %d beyond its first %d draws: %w", w.header.Chain, w.saved, err)
		_ = w.endHere() // a full disk still allows this, and the first error is the one to tell
	}
	w.pending, w.flushed = w.pending[:0], time.Now()
	return w.err
}

// Truncate keeps the first draws only, so that interrupted chains can end at the same length.
func (w *Writer) Truncate(rows int) error {
	if err := w.Flush(); err != nil || rows >= w.rows {
		return err
	}
	lines := bufio.NewScanner(io.NewSectionReader(w.file, w.rowsAt, w.end-w.rowsAt))
	lines.Buffer(nil, math.MaxInt)
	end := w.rowsAt
	for range rows {
		if !lines.Scan() {
			return errors.Join(fmt.Errorf("cannot read chain %d back", w.header.Chain), lines.Err())
		}
		end += int64(len(lines.Bytes())) + 1
	}
	w.end, w.rows, w.saved = end, rows, rows
	return w.endHere()
}

// Close flushes the draws and closes the file.
func (w *Writer) Close() error {
	return errors.Join(w.Flush(), w.file.Close())
}

func (w *Writer) endHere() error {
	if err := w.file.Truncate(w.end); err != nil {
		return err
	}
	if _, err := w.file.WriteAt([]byte(trailer), w.end); err != nil {
		return err
	}
	return w.writeCount()
}

func (w *Writer) writeCount() error {
	_, err := w.file.WriteAt(fmt.Appendf(nil, countFormat, w.saved), w.countAt)
	return err
}
