package drawsfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"
)

const (
	// trailer stands where Stan writes its timings. CmdStanPy finds the end of the draws by it.
	trailer = "#\n#\n"

	flushBytes    = 256 << 10
	flushInterval = time.Second
)

// A File is where a Writer writes. An *os.File that is open for reading and writing is one.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Name() string
	Sync() error
	Truncate(size int64) error
}

// A Writer streams one chain to a Stan CSV file. Rows go out in batches, at least once a second
// while they keep coming, and each batch leaves a complete file that states its true length.
type Writer struct {
	file   File
	header Header
	// statistics gives the place in a row of each that the file has, or -1.
	statistics []int
	// The offsets of the number of iterations and of the trailer.
	countAt, end int64

	pending     []byte
	rows, saved int
	flushed     time.Time
	err         error
}

// Write adds a draw: its row, as the header describes it, and its pointwise log-likelihoods.
func (w *Writer) Write(row, logLik []float64) error {
	if w.err != nil {
		return w.err
	}
	if width := len(w.header.Statistics) + len(w.header.Names); len(row) != width || len(logLik) != w.header.Observations {
		return fmt.Errorf("a draw has %d values and %d log-likelihoods, but its file has columns for %d and %d", len(row), len(logLik), width, w.header.Observations)
	}
	text := w.pending
	for _, place := range w.statistics {
		x := math.NaN()
		if place >= 0 {
			x = row[place]
		}
		text = append(appendFloat(text, x), ',')
	}
	for _, values := range [...][]float64{row[len(w.header.Statistics):], logLik} {
		for _, x := range values {
			text = append(appendFloat(text, x), ',')
		}
	}
	text[len(text)-1] = '\n'
	w.pending = text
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

// Sync puts the draws so far on the disk itself, and returns the offset at which they end.
func (w *Writer) Sync() (end int64, err error) {
	if err := w.Flush(); err != nil {
		return 0, err
	}
	return w.end, w.file.Sync()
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
	_, err := w.file.WriteAt(fmt.Appendf(nil, countFormat, w.saved*max(w.header.Thin, 1)), w.countAt)
	return err
}
