package results

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"rlsweep/results/disk"
)

// Publish is [disk.Publish] for a path in the folder. It chooses o.TempDir.
func (f *Folder) Publish(path string, o disk.Options, content func(io.Writer) error) error {
	if err := f.CheckAnchor(); err != nil {
		return err
	}
	o.TempDir = f.tempDirFor(path)
	return f.explain(disk.Publish(f.disk, path, o, content))
}

// tempDirFor keeps temporary files out of sight, but for those of a folder that
// is linked to another filesystem: they would be written twice, and fill the very disk that the link spares.
func (f *Folder) tempDirFor(path string) string {
	for _, dir := range resultDirs {
		if own := f.Path(dir); strings.HasPrefix(path, own+string(filepath.Separator)) && apart(own, f.Path(stateDir)) {
			return own
		}
	}
	return f.Path(temporaryDir)
}

// apart tells whether two paths exist, on different filesystems.
func apart(a, b string) bool {
	var first, second syscall.Stat_t
	return syscall.Stat(a, &first) == nil && syscall.Stat(b, &second) == nil && first.Dev != second.Dev
}

func (f *Folder) publish(path string, data []byte) error {
	return f.Publish(path, disk.Options{}, disk.Bytes(data))
}

func (f *Folder) publishDurably(path string, data []byte) error {
	return f.Publish(path, disk.Options{Durable: true}, disk.Bytes(data))
}

// touch makes an empty file.
func (f *Folder) touch(path string) error {
	if err := f.CheckAnchor(); err != nil {
		return err
	}
	if err := f.disk.MkdirAll(filepath.Dir(path)); err != nil {
		return f.explain(err)
	}
	file, err := f.disk.Create(path, false)
	if err != nil {
		return f.explain(err)
	}
	return file.Close()
}

// Remove deletes a file of the folder, if it is there.
func (f *Folder) Remove(path string) error { return f.explain(f.disk.Remove(path)) }

// inTheWay tells the errors that come of a file in a folder's place, or the reverse, or a link to nothing.
func inTheWay(err error) bool {
	causes := []error{fs.ErrExist, syscall.ENOTDIR, syscall.EISDIR, syscall.ELOOP}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

func (f *Folder) explain(err error) error {
	if inTheWay(err) && f.Exists() {
		return fmt.Errorf("%w; `sweep status --verify` on %s tells what is in the way", err, f.dir)
	}
	return err
}

// WouldRecur tells whether an error from storing one job would meet the others
// too: the system gave it, and not for something that lies in the job's own place.
func WouldRecur(err error, jobID string) bool {
	var path string
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		path = e.Path
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		path = e.New
	}
	_, ofSystem := errors.AsType[syscall.Errno](err)
	return ofSystem && (!inTheWay(err) || !strings.Contains(path, jobID))
}

// CheckWritable finds, before a job is trained, most of what would keep it from being saved.
func (f *Folder) CheckWritable(asked Outputs) error {
	evals, receipts := asked.EvalEpisodes > 0, asked.EvalEpisodes > 0 || asked.CheckpointEvery > 0
	for dir, needed := range map[string]bool{
		temporaryDir: true, episodesDir: true, evalsDir: evals, receiptsDir: receipts,
		checkpointsDir: asked.Checkpoint || asked.CheckpointEvery > 0,
	} {
		if _, err := os.Lstat(f.Path(dir)); err != nil || !needed {
			continue // made with its first file
		}
		const writeAndSearch = 3
		err := f.disk.MkdirAll(f.Path(dir))
		if denied := syscall.Access(f.Path(dir), writeAndSearch); err == nil && denied != nil {
			err = &fs.PathError{Op: "write in", Path: f.Path(dir), Err: denied}
		}
		if err != nil {
			return f.explain(err)
		}
	}
	return f.CheckAnchor()
}

// Now is the time by the clock that dates the folder's files, which on NFS is the
// server's. For one who may not write there, it is this machine's.
func (f *Folder) Now() time.Time {
	probe := f.Path(temporaryDir, rand.Text())
	defer func() { _ = f.disk.Remove(probe) }() // else removeStaleTemporaries will
	if f.touch(probe) == nil {
		if info, err := os.Stat(probe); err == nil {
			return info.ModTime()
		}
	}
	return time.Now()
}

// staleAge is far longer than any write, or any skew between nodes' clocks.
const staleAge = 24 * time.Hour

// removeStaleTemporaries clears up after killed writers. What it cannot remove does no harm.
func (f *Folder) removeStaleTemporaries() {
	for _, dir := range append([]string{temporaryDir}, resultDirs...) {
		names, _ := f.names(dir)
		for _, name := range names {
			if dir != temporaryDir && !disk.IsTemporary(name) {
				continue
			}
			if info, err := os.Stat(f.Path(dir, name)); err == nil && time.Since(info.ModTime()) > staleAge {
				_ = f.disk.Remove(f.Path(dir, name))
			}
		}
	}
}
