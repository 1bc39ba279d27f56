package drawsfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/mcmc/mcmc/internal/table"
)

// maxLineBytes leaves room for the widest row.
const maxLineBytes = table.MaxColumns * 64

// A lineReader yields the lines of a file that are not blank.
type lineReader struct {
	path    string
	scanner *bufio.Scanner
	// text is the current line without padding. It is valid until the next.
	text   []byte
	number int
	// cutOff is set if the file ends within the line.
	cutOff bool
	// end is the offset of the byte after the line.
	end int64
}

func newLineReader(path string, r io.Reader) *lineReader {
	l := &lineReader{path: path, scanner: bufio.NewScanner(r)}
	l.scanner.Buffer(make([]byte, 128<<10), maxLineBytes)
	l.scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		size, line, err := bufio.ScanLines(data, atEOF)
		l.cutOff, l.end = size > 0 && data[size-1] != '\n', l.end+int64(size)
		return size, line, err
	})
	return l
}

func (l *lineReader) next() bool {
	for l.scanner.Scan() {
		l.number++
		if l.text = bytes.TrimSpace(bytes.TrimPrefix(l.scanner.Bytes(), []byte("\ufeff"))); len(l.text) > 0 {
			return true
		}
	}
	return false
}

func (l *lineReader) isComment() bool { return l.text[0] == '#' }

// err returns what stopped next, unless it was the end of the file.
func (l *lineReader) err() error {
	err := l.scanner.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("%s:%d: the line is longer than the limit of %d bytes", l.path, l.number+1, maxLineBytes)
	}
	return err
}

func (l *lineReader) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", l.path, l.number, fmt.Sprintf(format, args...))
}
