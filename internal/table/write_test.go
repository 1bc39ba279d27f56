package table

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcmc/mcmc/internal/property"
	"github.com/mcmc/mcmc/models"
)

func TestWrittenNumbersReadBack(t *testing.T) {
	thousandths := rapid.Map(rapid.IntRange(-99999, 99999), func(n int) float64 { return float64(n) / 1000 })
	number := rapid.OneOf(rapid.Float64(), thousandths)
	property.Check(t, func(t *rapid.T) {
		names := []string{"x", "y", "z"}[:rapid.IntRange(1, 3).Draw(t, "columns")]
		rows := rapid.IntRange(1, 5).Draw(t, "rows")
		var table models.Table
		var want []float64
		for _, name := range names {
			values := rapid.SliceOfN(number, rows, rows).Draw(t, name)
			table.Columns, want = append(table.Columns, models.Column{Name: name, Numbers: values}), append(want, values...)
		}
		var text strings.Builder
		if err := WriteCSV(&text, table); err != nil {
			t.Fatal(err)
		}
		if got, err := numbersOf(textFile(text.String()), names...); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q reads as %v, %v", text.String(), got, err)
		}
	})
}

func TestWrittenLabelsStayText(t *testing.T) {
	var text strings.Builder
	err := WriteCSV(&text, models.Table{Columns: []models.Column{
		{Name: "@band", Text: []string{"=1+1", " -2+3", "東京, 港"}},
		{Name: "mean", Numbers: []float64{-1.5, 1e6, 1e-9}},
	}})
	if want := "'@band,mean\n'=1+1,-1.5\n' -2+3,1000000\n\"東京, 港\",1e-09\n"; err != nil || text.String() != want {
		t.Errorf("got %q, %v; want %q", text.String(), err, want)
	}
}
