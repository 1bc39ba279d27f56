package drawsfile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
)

// AllRows asks Open to keep every whole row.
const AllRows = math.MaxInt

// Open returns a Writer that goes on from the first rows of a file that began as [Header.Text], and drops
// any others. It passes the rows that it keeps to replay, without their log-likelihoods. The Writer owns the file.
func Open(file File, header Header, rows int, replay func(row []float64)) (*Writer, error) {
	w := &Writer{file: file, header: header, flushed: time.Now()}
	err := w.readBack(rows, replay)
	if err == nil {
		err = w.endHere()
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return w, nil
}

func (w *Writer) lines() *lineReader {
	return newLineReader(w.file.Name(), io.NewSectionReader(w.file, 0, math.MaxInt64))
}

func (w *Writer) readBack(rows int, replay func(row []float64)) error {
	lines := w.lines()
	names, err := w.readHeader(lines)
	if err != nil {
		return err
	}
	statistics := len(w.header.Statistics)
	cells, row := make([]float64, len(w.statistics)+len(w.header.Names)), make([]float64, statistics+len(w.header.Names))
	for w.end = lines.end; lines.next() && !lines.cutOff && string(lines.text) != "#"; w.end = lines.end {
		if lines.isComment() {
			continue
		} else if w.rows == rows {
			break
		} else if err := parseRow(cells, lines, names); err != nil {
			return err
		}
		for i, place := range w.statistics {
			if place >= 0 {
				row[place] = cells[i]
			}
		}
		copy(row[statistics:], cells[len(w.statistics):])
		replay(row)
		w.rows++
	}
	if w.saved = w.rows; rows != AllRows && w.rows < rows {
		return cmp.Or(lines.err(), fmt.Errorf("%s has %d draws, but had %d when it was last saved", lines.path, w.rows, rows))
	}
	return lines.err()
}

// readHeader finds the count and the columns. The statistics may be others than the header's,
// if an earlier version chose them.
func (w *Writer) readHeader(lines *lineReader) (names []string, err error) {
	for start := int64(0); lines.next() && lines.isComment(); start = lines.end {
		if bytes.HasPrefix(lines.text, []byte(countKey)) && lines.end-start == int64(len(fmt.Sprintf(countKey+countFormat+"\n", 0))) {
			w.countAt = start + int64(len(countKey))
		}
	}
	names = strings.Split(string(lines.text), ",")
	for _, name := range names {
		if strings.HasSuffix(name, samplerSuffix) {
			w.statistics = append(w.statistics, slices.Index(w.header.Statistics, name))
		}
	}
	if w.countAt == 0 || !slices.Equal(names[len(w.statistics):], w.header.quantities()) {
		return nil, cmp.Or(lines.err(), fmt.Errorf("%s is not as this run wrote it, so no draws can be added to it", lines.path))
	}
	return names, nil
}

// Cut keeps the first rows only, so that interrupted chains can end at the same length.
// It first passes the text of the other rows to keep.
func (w *Writer) Cut(rows int, keep func(io.Reader) error) error {
	if err := w.Flush(); err != nil || rows >= w.rows {
		return err
	}
	lines := w.lines()
	// The line of names counts as one more row.
	for passed := 0; passed <= rows; {
		if !lines.next() {
			return cmp.Or(lines.err(), fmt.Errorf("%s changed while it was being written", lines.path))
		} else if !lines.isComment() {
			passed++
		}
	}
	if err := keep(io.NewSectionReader(w.file, lines.end, w.end-lines.end)); err != nil {
		return err
	}
	w.end, w.rows, w.saved = lines.end, rows, rows
	return w.endHere()
}
