package geo

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcmc/mcmc/internal/table"
	"github.com/mcmc/mcmc/models"
)

// Columns say where in a table to look for coordinates. The zero value looks under the
// usual headers: those of longitude and latitude first, then those of x and y.
type Columns struct {
	// X and Y are the headers that the user named, if any.
	X, Y string
	// Kind narrows the search to one kind of coordinates.
	Kind Kind
	// Optional lets the usual headers serve where X and Y are not found.
	Optional bool
	// Unit is that of planar coordinates whose headers state none, if it is known.
	Unit string
}

// Kind is a kind of coordinates.
type Kind int

// The kinds of coordinates.
const (
	AnyKind Kind = iota
	Planar
	Geographic
)

// usualHeaders returns the words that name each of two coordinates.
func usualHeaders(kind Kind) (x, y []string) {
	if kind == Geographic {
		return []string{"longitude", "lon", "lng", "long", "longitud", "経度"}, []string{"latitude", "lat", "latitud", "緯度"}
	}
	return []string{"x", "easting", "eastings", "xcoord"}, []string{"y", "northing", "northings", "ycoord"}
}

// labelHeaders are the headers and properties that name a place, best first.
func labelHeaders() []string {
	return []string{"name", "label", "address", "title", "id", "名前", "名称", "住所"}
}

// read returns a table with its pair of columns. It hints at the headers only if it must,
// since a hint of "x" would make the header "x (m)" look like two with a space between them.
func (c Columns) read(file models.File) (*table.Table, pair, error) {
	if rows, err := table.Read(file); err == nil && rows.Headers() != nil {
		if found, err := c.find(rows); err == nil {
			return rows, found, nil
		}
	}
	lon, lat := usualHeaders(Geographic)
	x, y := usualHeaders(Planar)
	hints := slices.Concat(lon, lat, x, y)
	if c.X != "" {
		hints = append(hints, c.X, c.Y)
	}
	rows, err := table.Read(file, hints...)
	if err != nil {
		return nil, pair{}, err
	}
	found, err := c.find(rows)
	if err != nil {
		return nil, pair{}, fmt.Errorf("%s: %w", file.Name, err)
	}
	return rows, found, nil
}

func readRows(file models.File, columns Columns) (Places, error) {
	rows, found, err := columns.read(file)
	if err != nil {
		return Places{}, err
	}
	places := Places{Geographic: found.kind == Geographic, file: file.Name, positions: make([]int, rows.Rows())}
	for row := range places.positions {
		places.positions[row] = rows.Line(row)
	}
	if label, ok := rows.Find(labelHeaders()...); ok {
		places.Labels = rows.Text(label)
	}
	if places.Geographic {
		err = places.readDegrees(rows, found)
	} else {
		err = places.readLengths(rows, found, columns)
	}
	return places, err
}

// A pair is the two columns that hold coordinates.
type pair struct {
	x, y int
	kind Kind
}

func (c Columns) find(rows *table.Table) (pair, error) {
	headers := rows.Headers()
	if headers == nil {
		if rows.Width() != 2 || c.Kind == Geographic || c.X != "" && !c.Optional {
			return pair{}, fmt.Errorf("there is no header; add a first line that names the columns, such as %s", c.example())
		}
		return pair{0, 1, Planar}, nil
	}
	listed := strings.Join(headers[:min(len(headers), 20)], ", ")
	if c.X != "" {
		x, hasX := rows.Find(c.X)
		y, hasY := rows.Find(c.Y)
		if hasX && hasY {
			return pair{x, y, c.Kind}, nil
		} else if !c.Optional {
			return pair{}, fmt.Errorf("there must be columns named %q and %q; the header has %s", c.X, c.Y, listed)
		}
	}
	for _, kind := range []Kind{Geographic, Planar} {
		if c.Kind != AnyKind && c.Kind != kind {
			continue
		}
		xWords, yWords := usualHeaders(kind)
		xs, ys := headed(rows, xWords), headed(rows, yWords)
		if len(xs) == 1 && len(ys) == 1 && xs[0] != ys[0] {
			return pair{xs[0], ys[0], kind}, nil
		} else if len(xs)*len(ys) > 1 {
			return pair{}, fmt.Errorf("several columns could hold the coordinates; choose with --lon and --lat, or --x and --y, from %s", listed)
		}
	}
	if c.Kind != AnyKind {
		return pair{}, fmt.Errorf("there must be columns named %s; the header has %s", strings.Replace(c.example(), ",", " and ", 1), listed)
	}
	return pair{}, fmt.Errorf("no columns are named lon and lat, or x and y; name them with --lon and --lat, or --x and --y, from %s", listed)
}

func (c Columns) example() string {
	return [...]string{AnyKind: "x,y or lon,lat", Planar: "x,y", Geographic: "lon,lat"}[c.Kind]
}

// headed returns the column that has one of some words for its header, or else all that have one in it.
func headed(rows *table.Table, words []string) (columns []int) {
	if column, ok := rows.Find(words...); ok {
		return []int{column}
	}
	for column, header := range rows.Headers() {
		if slices.ContainsFunc(wordsOf(header), func(word string) bool { return slices.Contains(words, word) }) {
			columns = append(columns, column)
		}
	}
	return columns
}

// wordsOf splits a header such as "decimalLatitude", "POINT_X" or "x (km)" into words in lower case.
func wordsOf(header string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range header {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// readAngles reads a column of plain numbers, or of angles such as 51°30'26"N.
// Hemispheres holds the letters of the positive side and of the negative.
func readAngles(rows *table.Table, column int, hemispheres string) ([]float64, error) {
	cells := rows.Text(column)
	marked := func(cell string) bool {
		return strings.ContainsAny(cell, "°º:") || strings.Trim(cell, "NSEWnsew") != cell
	}
	if !slices.ContainsFunc(cells, marked) {
		return rows.Numbers(column)
	}
	angles := make([]float64, len(cells))
	for row, cell := range cells {
		var ok bool
		if angles[row], ok = parseAngle(cell, hemispheres); !ok {
			return nil, rows.Errorf(row, "%.40q in column %.40q is not an angle such as 12.5 or 12°30'%c; correct it or remove the row",
				cell, rows.Headers()[column], hemispheres[0])
		}
	}
	return angles, nil
}

var anglePattern = regexp.MustCompile(strings.NewReplacer("#", `(\d+(?:[.,]\d+)?)`, " ", `\s*`).Replace(
	`^([NSEW]?) ([-−+]?)#(?: [°º:\s] (?:#(?: ['′’:\s] (?:# (?:["″”]|'')?)?)?)?)? ([NSEW]?)$`))

func parseAngle(cell, hemispheres string) (degrees float64, ok bool) {
	match := anglePattern.FindStringSubmatch(strings.ToUpper(cell))
	if match == nil {
		return 0, false
	}
	letter, sign := match[1]+match[6], match[2]
	if len(letter) > 1 || !strings.Contains(hemispheres, letter) || letter != "" && sign != "" {
		return 0, false
	}
	for i, per := range []float64{1, 60, 3600} {
		part, _ := strconv.ParseFloat(strings.Replace(match[3+i], ",", ".", 1), 64) // a part that is left out is zero
		if i > 0 && (part > 60 || part > 0 && strings.ContainsAny(match[2+i], ".,")) {
			return 0, false
		}
		degrees += part / per
	}
	if letter == hemispheres[1:] || sign == "-" || sign == "−" {
		degrees = -degrees
	}
	return degrees, true
}
