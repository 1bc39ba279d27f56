// Package runfolder makes and opens the folders in which runs are kept. docs/run-folder.md states the format.
package runfolder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// The fixed names in a run folder.
const (
	SummaryJSON = "summary.json"
	SummaryText = "summary.txt"
	Report      = "report.html"

	manifestName = "manifest.json"
	// replacedName is the folder where an overwritten run waits until the new one ends.
	replacedName = ".replaced"
)

const (
	formatName    = "mcmc-run"
	formatVersion = 1
	// maxChains bounds the files that a manifest can imply.
	maxChains = 100_000
	maxCases  = 1_000_000
)

// Status is how far a run got.
type Status string

// The statuses. A run that was killed stays Running.
const (
	Running     Status = "running"
	Finished    Status = "finished"
	Interrupted Status = "interrupted"
)

// A Run is what the caller records about a run.
type Run struct {
	// Version is that of the product.
	Version string `json:"version"`
	Command string `json:"command"`
	Model   string `json:"model"`
	// DataFingerprint is the same for runs whose criteria can be compared.
	DataFingerprint string `json:"data_fingerprint,omitempty"`
	Seed            uint64 `json:"seed"`
	// Chains is the number of draws files, and zero for a run without any.
	Chains int `json:"chains,omitempty"`
	// Draws is the length of each chain. A run that goes on until it converges has MaxDraws, and Draws once it has ended.
	Draws    int `json:"draws,omitempty"`
	MaxDraws int `json:"max_draws,omitempty"`
	// Warmup and Thin are as they were asked for, and zero if they were not.
	Warmup int `json:"warmup,omitempty"`
	Thin   int `json:"thin,omitempty"`
	// LogLik says that the draws hold the pointwise log-likelihoods.
	LogLik  bool   `json:"log_lik,omitempty"`
	Sampler string `json:"sampler,omitempty"`
	// Nodes and Tolerance are the grid's options.
	Nodes      int     `json:"nodes,omitempty"`
	Tolerance  float64 `json:"tolerance,omitempty"`
	NoCriteria bool    `json:"no_criteria,omitempty"`
	WBIC       bool    `json:"wbic,omitempty"`
	// Cases is the number of simulated data sets in a calibration.
	Cases int `json:"cases,omitempty"`
	// CaseChains is the number of chains for each of them, and Tasks the number of shares that they are dealt into.
	CaseChains int `json:"case_chains,omitempty"`
	Tasks      int `json:"tasks,omitempty"`
	// Truth is the point that the data were simulated from.
	Truth []float64 `json:"truth,omitempty"`
	// Parameters are the exact names of the quantities in the draws, which a draws file cannot always spell.
	Parameters []string `json:"parameters,omitempty"`
}

// A Manifest describes a run folder.
type Manifest struct {
	Format        string `json:"format"`
	FormatVersion int    `json:"format_version"`
	Status        Status `json:"status"`
	Run
	Options map[string]string `json:"options,omitempty"`
	Inputs  []Input           `json:"inputs,omitempty"`
	// Parts are the folders of the runs that a comparison made.
	Parts []string `json:"parts,omitempty"`
	// Files are all else that the run wrote, apart from its draws.
	Files []string `json:"files,omitempty"`
}

// An Input is a file that the model was built from.
type Input struct {
	Option string `json:"option"`
	// Name is the file's own name, without its folder.
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
	// Path is where its copy is.
	Path string `json:"path"`
}

func chainName(id int) string      { return fmt.Sprintf("draws/chain-%d.csv", id) }
func checkpointName(id int) string { return fmt.Sprintf("checkpoints/chain-%d.json", id) }
func aheadName(id int) string      { return fmt.Sprintf("checkpoints/chain-%d.ahead", id) }
func casesName(id int) string      { return fmt.Sprintf("cases/task-%d.jsonl", id) }

// temporaryName is where a file is written before it is renamed. Its writer holds a lock.
func temporaryName(name string) string { return path.Join(path.Dir(name), "."+path.Base(name)+".part") }

// contents lists the files that belong to the run itself, with the manifest last.
func (m *Manifest) contents() []string {
	names := slices.Clone(m.Files)
	for _, input := range m.Inputs {
		names = append(names, input.Path)
	}
	for i := range m.Chains {
		names = append(names, chainName(i+1), checkpointName(i+1), aheadName(i+1))
	}
	for i := range m.Tasks {
		names = append(names, casesName(i+1))
	}
	return append(names, manifestName)
}

func (m *Manifest) validate() error {
	if m.Chains < 0 || m.Chains > maxChains {
		return fmt.Errorf("the number of chains must be from 0 to %d, not %d", maxChains, m.Chains)
	}
	if m.Cases < 0 || m.Cases > maxCases || m.Tasks < 0 || m.Tasks > maxChains {
		return fmt.Errorf("%d cases in %d tasks are past the limits of %d and %d", m.Cases, m.Tasks, maxCases, maxChains)
	}
	for _, name := range slices.Concat(m.contents(), m.Parts) {
		if _, err := filepath.Localize(name); err != nil || name == "." || strings.HasPrefix(name, replacedName) {
			return fmt.Errorf("%.80q is not a path inside the run folder", name)
		}
	}
	return nil
}

var errForeign = errors.New("it does not describe a run")

// readManifest reads the manifest of the run in dir, which is "." for f's own.
func (f *Folder) readManifest(dir string) (Manifest, error) {
	name := path.Join(dir, manifestName)
	content, err := f.ReadFile(name)
	if err != nil {
		return Manifest{}, err
	}
	m, err := decodeManifest(content)
	if err != nil {
		return Manifest{}, fmt.Errorf("cannot use %s: %w", f.Path(name), err)
	}
	return m, nil
}

func decodeManifest(content []byte) (Manifest, error) {
	// A later format may change any other field, so these two are judged before a mismatch of types.
	var m Manifest
	err := json.Unmarshal(content, &m)
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax):
		return m, fmt.Errorf("it is damaged at byte %d: %w", syntax.Offset, err)
	case m.Format != formatName || m.FormatVersion < 1:
		return m, errForeign
	case m.FormatVersion > formatVersion:
		return m, fmt.Errorf("it has format version %d, and this mcmc reads up to %d; install a newer mcmc", m.FormatVersion, formatVersion)
	case err != nil:
		return m, err
	}
	return m, m.validate()
}

// update changes the manifest as it now stands on disk.
func (f *Folder) update(change func(*Manifest)) error {
	return f.editing(func() error {
		m := f.Manifest
		change(&m)
		return f.writeManifest(m)
	})
}

func (f *Folder) writeManifest(m Manifest) error {
	if err := m.validate(); err != nil {
		return err
	}
	content, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	if err := f.writeWhole(manifestName, append(content, '\n')); err != nil {
		return err
	}
	f.Manifest = m
	return nil
}

func isAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) }
