package runfolder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/mcmc/mcmc/internal/drawsfile"
	"github.com/mcmc/mcmc/sampler"
)

// A checkpoint is a sampler's, as a folder keeps it.
type checkpoint struct {
	// Version is that of the product. No other can use the state.
	Version string `json:"version"`
	// Draws is the number of rows before the checkpoint, and Bytes the offset at which they end.
	// That is zero during warm-up, when the chain has no draws file.
	Draws int   `json:"draws"`
	Bytes int64 `json:"bytes"`
	sampler.Account
	CRC   uint32 `json:"crc32"`
	State []byte `json:"state"`
}

// readCheckpoint returns a chain's last checkpoint, or the zero one if it has none.
func (f *Folder) readCheckpoint(id int) (c checkpoint, err error) {
	content, err := f.ReadFile(checkpointName(id))
	if isAbsent(err) {
		return c, nil
	} else if err != nil {
		return c, err
	}
	if json.Unmarshal(content, &c) != nil || c.CRC != crc32.ChecksumIEEE(c.State) || c.Draws < 0 {
		return c, fmt.Errorf("%s is damaged; delete it, and the chain will keep its draws and warm up again", f.Path(checkpointName(id)))
	}
	return c, nil
}

// A Chain keeps one chain's draws and checkpoints. With the log-likelihoods filled in, it is a [sampler.Journal].
type Chain struct {
	folder *Folder
	header drawsfile.Header
	nuts   bool
	// writer is nil until warm-up is over.
	writer *drawsfile.Writer
	// saved is the number of draws at the last checkpoint.
	saved int
}

// Chain returns the keeper of the header's chain. The caller must have claimed
// that chain or the whole run. The file has the form of Stan's NUTS if nuts is set.
func (f *Folder) Chain(header drawsfile.Header, nuts bool) *Chain {
	return &Chain{folder: f, header: header, nuts: nuts}
}

// Resume is [sampler.Journal.Resume].
func (c *Chain) Resume(replay func(row []float64)) (sampler.Checkpoint, error) {
	f, id := c.folder, c.header.Chain
	last, err := f.readCheckpoint(id)
	if err == nil {
		err = c.rejoin(last.Bytes)
	}
	switch {
	case err != nil:
	case last.Bytes > 0:
		err = c.open(last.Draws, replay)
	case !isAbsent(f.checkRegular(chainName(id))):
		// A checkpoint comes before the first draw, so any draws here have lost theirs.
		if err = c.open(drawsfile.AllRows, replay); c.saved > 0 {
			last.State = nil
		}
	}
	if last.Version != f.version {
		last.State = nil
	}
	return sampler.Checkpoint{Account: last.Account, State: last.State}, err
}

func (c *Chain) open(rows int, replay func(row []float64)) error {
	name := chainName(c.header.Chain)
	if err := c.folder.checkRegular(name); isAbsent(err) {
		return fmt.Errorf("%w; put it back, or delete %s to run the chain again", err, c.folder.Path(checkpointName(c.header.Chain)))
	} else if err != nil {
		return err
	}
	file, err := c.folder.open(name, os.O_RDWR)
	if err != nil {
		return c.folder.explain("write", name, err)
	}
	if c.writer, err = drawsfile.Open(file, c.header, rows, replay); err == nil {
		c.saved = c.writer.Rows()
	}
	return err
}

// Write adds a draw.
func (c *Chain) Write(row, logLik []float64) error { return c.writer.Write(row, logLik) }

// Save is [sampler.Journal.Save]. The draws reach the disk before the checkpoint that counts them.
func (c *Chain) Save(from sampler.Checkpoint) (err error) {
	if c.writer == nil && from.Account.Warmup > 0 {
		if c.header.Warmup = from.Account.Warmup; c.nuts {
			c.header.Adaptation = from.Account.Adaptation
		}
		if err := c.folder.replace(chainName(c.header.Chain), bytes.NewReader(c.header.Text()), true); err != nil {
			return err
		}
		if err := c.open(0, nil); err != nil {
			return err
		}
	}
	saved := checkpoint{Version: c.folder.version, Account: from.Account, CRC: crc32.ChecksumIEEE(from.State), State: from.State}
	if c.writer != nil {
		if saved.Bytes, err = c.writer.Sync(); err != nil {
			return err
		}
		saved.Draws = c.writer.Rows()
	}
	content, err := json.MarshalIndent(saved, "", "  ")
	if err == nil {
		err = c.folder.replace(checkpointName(c.header.Chain), bytes.NewReader(append(content, '\n')), true)
	}
	if err == nil {
		c.saved = saved.Draws
	}
	return err
}

// Draws returns the number of draws at the last checkpoint.
func (c *Chain) Draws() int { return c.saved }

// Level ends the draws file after some of its checkpoint's draws, so that it is as long
// as the others. The rest wait beside the checkpoint until the chain is resumed.
func (c *Chain) Level(draws int) error {
	if c.writer == nil || c.saved == 0 {
		return nil
	}
	if err := c.writer.Cut(c.saved, func(io.Reader) error { return nil }); err != nil {
		return err
	}
	return c.writer.Cut(draws, func(rest io.Reader) error { return c.folder.replace(aheadName(c.header.Chain), rest, true) })
}

// rejoin puts back any draws that Level set aside, which end at some offset. It can be done twice.
func (c *Chain) rejoin(end int64) error {
	f, name, ahead := c.folder, chainName(c.header.Chain), aheadName(c.header.Chain)
	if err := f.checkRegular(ahead); isAbsent(err) {
		return nil
	} else if err != nil {
		return err
	}
	if end > 0 {
		from, err := f.root.Open(ahead)
		if err != nil {
			return f.explain("read", ahead, err)
		}
		if err := errors.Join(f.writeEndingAt(name, from, end), from.Close()); err != nil {
			return f.explain("write", name, err)
		}
	}
	return f.explain("remove", ahead, f.root.Remove(ahead))
}

func (f *Folder) writeEndingAt(name string, from *os.File, end int64) error {
	info, err := from.Stat()
	if err != nil {
		return err
	}
	to, err := f.root.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.NewOffsetWriter(to, end-info.Size()), from)
	return cmp.Or(err, to.Sync(), to.Close())
}

// Close closes the draws file.
func (c *Chain) Close() error {
	if c.writer == nil {
		return nil
	}
	return c.writer.Close()
}
