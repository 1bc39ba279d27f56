package table

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"unicode"

	"github.com/mcmc/mcmc/models"
)

// The limits on a table. MaxBytes also bounds a workbook once it is unzipped.
const (
	MaxBytes   = 512 << 20
	MaxRows    = 10_000_000
	MaxColumns = 200_000
	MaxCells   = 100_000_000
)

// A record is a row of the file that is not empty. Its cells have no padding.
type record struct {
	line  int
	cells []string
}

// A source yields a file's records. It may reuse their cells.
type source = iter.Seq2[record, error]

// ReadFile loads a file, or refuses one of more than MaxBytes without loading it.
func ReadFile(path string) (models.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return models.File{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return models.File{}, err
	}
	if info.Size() > MaxBytes {
		return models.File{}, tooManyBytes(path)
	}
	// A pipe does not state its size.
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, MaxBytes+1)); err != nil {
		return models.File{}, err
	}
	if content.Len() > MaxBytes {
		return models.File{}, tooManyBytes(path)
	}
	return models.File{Name: path, Content: content.Bytes()}, nil
}

// Read reads delimited text or an xlsx workbook. Wanted are the names that the caller hopes to
// find, which tell the header from titles above it. A file of only numbers has no header.
func Read(file models.File, wanted ...string) (*Table, error) {
	switch {
	case len(file.Content) > MaxBytes:
		return nil, tooManyBytes(file.Name)
	case bytes.HasPrefix(file.Content, []byte(zipSignature)):
		return readWorkbook(file, wanted)
	default:
		return readText(file, wanted)
	}
}

func tooManyBytes(name string) error {
	return fmt.Errorf("%s: the file is larger than the limit of %d MiB", name, MaxBytes>>20)
}

func tooMany(name, what string, limit int) error {
	return fmt.Errorf("%s: the table has more than the limit of %d %s", name, limit, what)
}

// trim removes padding, including the byte-order marks that joined files leave and DOS's end mark.
func trim(cell string) string {
	plain := func(b byte) bool { return b > ' ' && b <= '~' }
	if cell == "" || plain(cell[0]) && plain(cell[len(cell)-1]) {
		return cell
	}
	return strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == '\x1a'
	})
}

// trimAll trims each cell in place, and reports whether anything is left.
func trimAll(cells []string) (filled bool) {
	for i, cell := range cells {
		cells[i] = trim(cell)
		filled = filled || cells[i] != ""
	}
	return filled
}
