package runfolder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
)

// A Case is the result of one simulated data set in a calibration.
type Case struct {
	// Number counts from 1.
	Number    int   `json:"case"`
	Converged bool  `json:"converged"`
	Ranks     []int `json:"ranks"`
}

// ReadCases returns the cases that a task has finished, each with some number of ranks.
func (f *Folder) ReadCases(task, ranks int) ([]Case, error) {
	cases, _, err := f.readCases(task, ranks)
	return cases, err
}

func (f *Folder) readCases(task, ranks int) (cases []Case, size int64, err error) {
	content, err := f.ReadFile(casesName(task))
	if err != nil && !isAbsent(err) {
		return nil, 0, err
	}
	// A kill may have cut the last line off.
	content = content[:bytes.LastIndexByte(content, '\n')+1]
	for line := range bytes.Lines(content) {
		var c Case
		if json.Unmarshal(line, &c) != nil || c.Number < 1 || c.Number > f.Manifest.Cases || len(c.Ranks) != ranks {
			return nil, 0, fmt.Errorf("%s:%d: the line is no case of this calibration; delete it", f.Path(casesName(task)), len(cases)+1)
		}
		cases = append(cases, c)
	}
	return cases, int64(len(content)), nil
}

// ResumeCases is ReadCases for a task that the caller has claimed, and will add to.
func (f *Folder) ResumeCases(task, ranks int) ([]Case, error) {
	cases, size, err := f.readCases(task, ranks)
	if err != nil {
		return nil, err
	}
	return cases, f.changeCases(task, 0, func(file *os.File) error { return file.Truncate(size) })
}

// AddCase records one more case of a task. Calls for one task may not overlap.
func (f *Folder) AddCase(task int, c Case) error {
	return f.changeCases(task, os.O_APPEND, func(file *os.File) error { return json.NewEncoder(file).Encode(c) })
}

func (f *Folder) changeCases(task, flags int, change func(*os.File) error) error {
	file, err := f.open(casesName(task), os.O_WRONLY|os.O_CREATE|flags)
	if err == nil {
		err = cmp.Or(change(file), file.Close())
	}
	return f.explain("write", casesName(task), err)
}
