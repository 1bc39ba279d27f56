package geo

import (
	"slices"
	"strings"

	"github.com/mcmc/mcmc/internal/table"
)

// An axis is longitude or latitude.
type axis struct {
	// positive and negative name its two hemispheres, and words the axis itself.
	positive, negative string
	words              []string
}

// letters returns "EW" or "NS".
func (a axis) letters() string { return strings.ToUpper(a.positive[:1] + a.negative[:1]) }

// sign returns 1 or -1 for a hemisphere's name or letter, and 0 for any other text.
func (a axis) sign(text string) float64 {
	switch strings.ToLower(text) {
	case a.positive, a.positive[:1]:
		return 1
	case a.negative, a.negative[:1]:
		return -1
	}
	return 0
}

// readDegrees reads longitudes and latitudes, with any hemispheres that headers or other columns state.
func (p *Places) readDegrees(rows *table.Table, found pair) (err error) {
	lonWords, latWords := usualHeaders(Geographic)
	lon, lat := axis{"east", "west", lonWords}, axis{"north", "south", latWords}
	lonNote, latNote := lon.note(rows.Headers()[found.x]), lat.note(rows.Headers()[found.y])
	if lonNote == latNote && len(lonNote) == 1 { // as in lon_s and lat_s, which is no hemisphere
		lonNote, latNote = "", ""
	}
	if p.X, err = lon.read(rows, found.x, lonNote); err == nil {
		p.Y, err = lat.read(rows, found.y, latNote)
	}
	return err
}

// note returns the one word that qualifies a header, as in "Home longitude (°W)" or "lat_south", or nothing.
func (a axis) note(header string) string {
	plain := append([]string{"deg", "degree", "degrees", "º", "decimal", "dd", "in", "positive", "gps", "wgs"}, a.words...)
	for _, part := range []string{header[strings.LastIndexAny(header, "([")+1:], header} {
		if words := slices.DeleteFunc(wordsOf(part), func(word string) bool { return slices.Contains(plain, word) }); len(words) == 1 {
			return words[0]
		}
	}
	return ""
}

func (a axis) read(rows *table.Table, column int, note string) ([]float64, error) {
	angles, err := readAngles(rows, column, a.letters())
	if err != nil {
		return nil, err
	}
	signs, err := a.signsBeside(rows, column)
	if err != nil {
		return nil, err
	}
	header, reversed := rows.Headers()[column], a.sign(note) < 0
	for row, cell := range rows.Text(column) {
		if note == "rad" || note == "radians" {
			angles[row] /= radian
		}
		lettered := strings.Trim(cell, "NSEWnsew") != cell
		switch signed := lettered || angles[row] < 0; {
		case signs != nil && signed && signs[row]*angles[row] < 0:
			return nil, rows.Errorf(row, "%.40q in column %.40q is not in the hemisphere that the row states; correct one of them", cell, header)
		case signs != nil && !signed:
			angles[row] *= signs[row]
		case signs != nil, !reversed, lettered:
		case signed:
			return nil, rows.Errorf(row, "%.40q in column %.40q could lie %s or %s; remove the minus signs, or the hemisphere from the header",
				cell, header, a.negative, a.positive)
		default:
			angles[row] = -angles[row]
		}
	}
	return angles, nil
}

// signsBeside returns each row's sign from the column that holds a coordinate's hemispheres, or nil if none does.
func (a axis) signsBeside(rows *table.Table, coordinate int) ([]float64, error) {
	headers, found := rows.Headers(), -1
	isNegative := func(cell string) bool { return a.sign(cell) < 0 }
	isOther := func(cell string) bool { return a.sign(cell) == 0 }
	for column, header := range headers {
		next := column == coordinate+1
		switch {
		case !next && !a.headsHemispheres(header, headers[coordinate]):
		case !slices.ContainsFunc(rows.Text(column), func(cell string) bool { return !isOther(cell) }):
		case header == "" || a.headsHemispheres(header, headers[coordinate]):
			if found < 0 || next {
				found = column
			}
		default: // letters under another name may be the side of a street, or the wind
			cells := rows.Text(column)
			if row := slices.IndexFunc(cells, isNegative); row >= 0 && !slices.ContainsFunc(cells, isOther) {
				return nil, rows.Errorf(row, "%q in column %.40q could be the hemisphere of %.40q; name the column %s if it is, or move it if not",
					cells[row], header, headers[coordinate], a.letters())
			}
		}
	}
	if found < 0 {
		return nil, nil
	}
	signs := make([]float64, rows.Rows())
	for row, cell := range rows.Text(found) {
		if signs[row] = a.sign(cell); signs[row] == 0 {
			return nil, rows.Errorf(row, "%.40q in column %.40q is neither %s nor %s; correct it or remove the row", cell, headers[found], a.positive, a.negative)
		}
	}
	return signs, nil
}

// headsHemispheres reports whether a header such as "N/S", "Hemisphere" or "lat_ref" may head a coordinate's hemispheres.
func (a axis) headsHemispheres(header, coordinate string) bool {
	words := wordsOf(header)
	joined, p, n := strings.Join(words, ""), a.positive, a.negative
	names := append([]string{p[:1] + n[:1], n[:1] + p[:1], p[:1] + "or" + n[:1], p + n, "hem", "hemi", "hemisphere"}, a.words...)
	return header != coordinate && (strings.HasPrefix(header, coordinate) || slices.Contains(names, strings.TrimSuffix(joined, "indicator")) ||
		slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) }))
}
