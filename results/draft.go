package results

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rlsweep/results/disk"
)

// CheckNew refuses a place for a new folder that is taken, or lies within one of its sources.
func CheckNew(f *Folder, sources []*Source) error {
	if err := f.CheckPlace(); err != nil {
		return BadRequest("cannot make %s: %v", f.dir, err)
	}
	for _, source := range sources {
		for dir := realPath(f.dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if sameFile(dir, source.dir) {
				return BadRequest("%s would change the source %s; give a new folder outside it", f.dir, source.dir)
			}
		}
	}
	if sameFile(f.dir, ".") {
		return BadRequest("%s is the working folder; give a new one", f.dir)
	}
	names, err := f.names()
	if len(names) > 0 {
		return BadRequest("%s exists; give a new folder. To add to a run folder, name it among the sources", f.dir)
	}
	return err
}

// Make has fill make the folder under a hidden name beside its place, and then renames it.
// After an error or a crash the folder is not there. What a crash leaves hidden, the next Make removes.
func Make(f *Folder, fill func(draft *Folder) error) error {
	place := realPath(f.dir)
	parent, prefix := filepath.Dir(place), disk.TemporaryName(ID([]byte(filepath.Base(place)))+"-")
	draft := OpenOn(f.disk, filepath.Join(parent, prefix+rand.Text()), f.version)
	removeDrafts(parent, prefix)
	own := draft.Path(disk.TemporaryName("own"))
	err := draft.touch(own)
	if err == nil {
		err = fill(draft)
	}
	if err == nil && !exists(own) {
		err = errors.New("another process is making it too")
	}
	if err == nil {
		err = f.disk.Remove(own)
	}
	if err == nil {
		_ = os.Remove(place) // if it is an empty folder
		err = f.disk.Rename(draft.dir, place)
	}
	if err == nil {
		return f.disk.SyncDir(parent)
	}
	_ = os.RemoveAll(draft.dir) // what stays is hidden
	if ofSystem, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(ofSystem.Path, draft.dir) {
		return fmt.Errorf("writing %s: %w; nothing was made, and the sources are as they were", f.dir, ofSystem.Err)
	}
	return err
}

// removeDrafts renames each first, so that one whose writer is alive cannot be put in place half gone.
func removeDrafts(parent, prefix string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if doomed := filepath.Join(parent, prefix+rand.Text()); strings.HasPrefix(entry.Name(), prefix) {
			_ = cmp.Or(os.Rename(filepath.Join(parent, entry.Name()), doomed), os.RemoveAll(doomed)) // what stays is hidden
		}
	}
}
