package table

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/mcmc/mcmc/models"
)

type sheet [][]any

// workbook makes an xlsx file that shows its numbers rounded to whole ones.
func workbook(t *testing.T, sheets ...sheet) models.File {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	book := excelize.NewFile()
	rounded, err := book.NewStyle(&excelize.Style{NumFmt: 3})
	check(err)
	for i, rows := range sheets {
		name := fmt.Sprint("Sheet", i+1)
		_, err := book.NewSheet(name)
		check(err)
		for row, cells := range rows {
			check(book.SetSheetRow(name, fmt.Sprint("B", row+1), &cells))
		}
		check(book.SetCellStyle(name, "A1", "D9", rounded))
	}
	content, err := book.WriteToBuffer()
	check(err)
	return models.File{Name: "in.xlsx", Content: content.Bytes()}
}

func TestWorkbookGivesStoredValues(t *testing.T) {
	notes := sheet{{"Collected in", 2024}}
	data := sheet{{"Events"}, {}, {"X", "Y", "場所"}, {1.234, -2, "東京"}, {}, {3, "4,000.25"}}
	got, err := numbersOf(workbook(t, notes, data), "x", "y")
	if want := []float64{1.234, 3, -2, 4000.25}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestWorkbookErrors(t *testing.T) {
	data := sheet{{"x", "y"}, {1, 2}}
	for want, file := range map[string]models.File{
		`in.xlsx:4: column "y" is empty`: workbook(t, append(data, nil, []any{3})),
		`["Sheet1" "Sheet2"] could each`: workbook(t, data, data),
		"no sheet has rows":              workbook(t, sheet{{"x", "y"}}),
		"cannot read the file as an":     textFile(zipSignature + "damaged"),
	} {
		if _, err := numbersOf(file, "x", "y"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
