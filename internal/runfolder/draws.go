package runfolder

import (
	"fmt"
	"os"
	"path"

	"github.com/mcmc/mcmc/internal/drawsfile"
)

// CreateChain starts the draws file of the header's chain.
func (f *Folder) CreateChain(header drawsfile.Header) (*drawsfile.Writer, error) {
	if header.Chain < 1 || header.Chain > f.Manifest.Chains {
		return nil, fmt.Errorf("a run of %d chains has no chain %d", f.Manifest.Chains, header.Chain)
	}
	name := chainName(header.Chain)
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return nil, f.explain("write", name, err)
	}
	file, err := f.root.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, f.explain("write", name, err)
	}
	return drawsfile.NewWriter(file, header)
}

// ReadDraws reads the run's chains, under their parameters' exact names.
// Of a run that did not finish it reads what there is, and warns.
func (f *Folder) ReadDraws() (*drawsfile.Draws, error) {
	m := &f.Manifest
	read := drawsfile.Read
	var paths, warnings []string
	if m.Status != Finished {
		read = drawsfile.ReadUnfinished
		warnings = append(warnings, fmt.Sprintf("the run in %s has not finished", f.dir))
	}
	for i := range m.Chains {
		name := chainName(i + 1)
		switch err := f.checkRegular(name); {
		case err == nil:
			paths = append(paths, f.Path(name))
		case isAbsent(err) && m.Status != Finished:
			warnings = append(warnings, f.Path(name)+" is missing")
		default:
			return nil, err
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s holds no draws", f.dir)
	}
	draws, err := read(paths...)
	if err != nil {
		return nil, err
	}
	if len(draws.Params) != len(m.Parameters) {
		return nil, fmt.Errorf("%s has %d parameters, but %s lists %d", paths[0], len(draws.Params), f.Path(manifestName), len(m.Parameters))
	}
	for i, name := range m.Parameters {
		draws.Params[i].Name = name
	}
	draws.Warnings = append(warnings, draws.Warnings...)
	return draws, nil
}
