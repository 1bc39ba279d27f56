package table

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/mcmc/mcmc/models"
)

const (
	zipSignature = "PK\x03\x04"
	// sheetCells stands for the separator of a sheet, whose cells cannot slip.
	sheetCells rune = 0
)

// readWorkbook reads the visible sheet that has the most wanted names, or else the only one with numbers.
func readWorkbook(file models.File, wanted []string) (*Table, error) {
	// With equal limits nothing is unzipped to disk.
	book, err := excelize.OpenReader(bytes.NewReader(file.Content), excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
	if err != nil {
		return nil, fmt.Errorf("%s: cannot read the file as an xlsx workbook: %w", file.Name, err)
	}
	defer book.Close()

	var best layout
	var sheets []string
	for _, sheet := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(sheet); err != nil || !visible {
			continue
		}
		records, err := sample(sheetRecords(file.Name, book, sheet))
		if err != nil {
			return nil, err
		}
		switch next := findLayout(padded(records), sheetCells, wanted); {
		case next.digits == 0:
		case sheets == nil || next.matches > best.matches:
			best, sheets = next, []string{sheet}
		case next.matches == best.matches:
			sheets = append(sheets, sheet)
		}
	}
	switch len(sheets) {
	case 0:
		return nil, fmt.Errorf("%s: no sheet has rows of numbers", file.Name)
	case 1:
		return build(file.Name, best, sheetRecords(file.Name, book, sheets[0]), capacity{})
	default:
		return nil, fmt.Errorf("%s: the sheets %q could each be the table; save the right one in a file of its own", file.Name, sheets)
	}
}

// sheetRecords yields a sheet's stored values, whatever format they are shown in.
func sheetRecords(name string, book *excelize.File, sheet string) source {
	return func(yield func(record, error) bool) {
		rows, err := book.Rows(sheet)
		if err != nil {
			yield(record{}, fmt.Errorf("%s: %w", name, err))
			return
		}
		defer rows.Close()
		total := 0
		for line := 1; rows.Next(); line++ {
			cells, err := rows.Columns(excelize.Options{RawCellValue: true})
			total += len(cells)
			switch {
			case err != nil:
				yield(record{}, lineError(name, line, "%w", err))
				return
			case line > MaxRows:
				yield(record{}, tooMany(name, "rows", MaxRows))
				return
			case total > MaxCells:
				yield(record{}, tooMany(name, "cells", MaxCells))
				return
			case trimAll(cells) && !yield(record{line, cells}, nil):
				return
			}
		}
		if err := rows.Error(); err != nil {
			yield(record{}, fmt.Errorf("%s: %w", name, err))
		}
	}
}

// padded gives all records the same length, as saving the sheet as CSV would.
func padded(records []record) []record {
	width := 0
	for _, r := range records {
		width = max(width, len(r.cells))
	}
	for i, r := range records {
		records[i].cells = slices.Concat(r.cells, make([]string, width-len(r.cells)))
	}
	return records
}
