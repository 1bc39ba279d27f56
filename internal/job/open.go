package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcmc/mcmc/internal/drawsfile"
	"github.com/mcmc/mcmc/internal/runfolder"
	"github.com/mcmc/mcmc/models"
)

// open reads one fit: a run folder, a folder of draws files, or the files themselves.
func open(ctx context.Context, families []models.Family, paths []string, withCriteria bool) (*fit, error) {
	read := func() (*drawsfile.Draws, error) { return drawsfile.Read(paths...) }
	if info, err := os.Stat(paths[0]); err == nil && info.IsDir() {
		if len(paths) > 1 {
			return nil, fmt.Errorf("%s is a folder, so give it alone", paths[0])
		} else if runfolder.HasManifest(paths[0]) {
			return openRun(ctx, families, paths[0], withCriteria)
		}
		read = func() (*drawsfile.Draws, error) { return readFolder(paths[0]) }
	}
	draws, err := read()
	if err != nil {
		return nil, err
	}
	return foreignFit(ctx, nameOf(paths), draws, withCriteria)
}

func openRun(ctx context.Context, families []models.Family, dir string, withCriteria bool) (*fit, error) {
	folder, err := runfolder.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	if holdsSeveral(folder.Manifest) {
		return nil, fmt.Errorf("%s holds several fits; see its %s, or name the folder of one", dir, runfolder.SummaryText)
	}
	p, err := rebuild(families, folder)
	if errors.Is(err, errUnknownModel) {
		return unknownFit(ctx, folder, withCriteria)
	} else if err != nil {
		return nil, err
	}
	return refit(ctx, p, folder, withCriteria)
}

// unknownFit diagnoses a folder whose model this version does not have.
func unknownFit(ctx context.Context, folder *runfolder.Folder, withCriteria bool) (*fit, error) {
	draws, err := folder.ReadDraws(drawsfile.Selection{Stride: func(int) int { return 1 }, LogLik: withCriteria})
	if err != nil {
		return nil, err
	}
	f, err := foreignFit(ctx, folder.Path(""), draws.Draws, withCriteria)
	if err == nil {
		f.lacks(folder, draws.Lacking)
	}
	return f, err
}

func readFolder(dir string) (*drawsfile.Draws, error) {
	paths, err := fs.Glob(os.DirFS(dir), "*.[cC][sS][vV]")
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("%s is not a run folder, and holds no CSV files", dir)
	}
	for i, name := range paths {
		paths[i] = filepath.Join(dir, name)
	}
	return drawsfile.Read(paths...)
}

func nameOf(paths []string) string {
	if len(paths) > 1 {
		return fmt.Sprintf("%s and %d more", paths[0], len(paths)-1)
	}
	return filepath.Clean(paths[0])
}
