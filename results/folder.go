// Package results keeps a run folder, and knows its file formats. docs/results.md
// describes the folder to users, and layout.go lists every kind of thing in it.
//
// A [Folder] is only a path. Each kind of thing has a small type that reads and writes
// it: [Rows], [Checkpoints], [Failures], [Plans], [Decisions], [Snapshots] and [Logs].
//
// There is no lock or database. Each file appears whole, by a rename, and a job's
// episodes file appears last. So a [Listing] of names tells what is done, and any
// number of processes may share a folder, and be killed at any moment.
//
// A pack holds the files of many jobs in one. Readers look for a job's own file and
// for its packed copy alike, so nothing above this package knows which it got.
//
// What a release has written must open in every later one. The folders under
// cmd/sweep/cli/testdata hold each format to that.
package results

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"

	"rlsweep/results/disk"
)

// There is a new format only where older programs would misread the files.
const (
	formatVersion = 1
	packedFormat  = 2 // of packs, and of the files that make sense only beside one
)

// Folder is a run folder. Its methods may be called concurrently.
type Folder struct {
	dir     string
	version string
	disk    disk.Disk
	anchor  os.FileInfo           // see Anchor
	packs   atomic.Pointer[packs] // see packed
}

// Open names a run folder, which need not exist yet. The files that it writes
// record programVersion.
func Open(dir, programVersion string) *Folder { return OpenOn(disk.OS{}, dir, programVersion) }

// OpenOn is Open with every change going through d.
func OpenOn(d disk.Disk, dir, programVersion string) *Folder {
	return &Folder{dir: dir, version: programVersion, disk: d}
}

// Dir is the path that Open was given.
func (f *Folder) Dir() string { return f.dir }

// Version is that of the program, as Open was given it.
func (f *Folder) Version() string { return f.version }

// names lists a subfolder, in no order. One that does not exist is empty.
func (f *Folder) names(parts ...string) ([]string, error) {
	dir, err := os.Open(f.Path(parts...))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	names, err := dir.Readdirnames(0)
	return names, errors.Join(err, dir.Close())
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

var (
	ErrNewerFormat = errors.New("upgrade sweep to read it")
	errForeign     = errors.New("sweep did not write it")
)

// stamp says what wrote a file.
type stamp struct {
	Format  int    `json:"format"`
	Version string `json:"version"`
}

func (f *Folder) stamp() stamp { return stamp{formatVersion, f.version} }

func (s stamp) check() error {
	switch {
	case s.Format < 1:
		return errForeign
	case s.Format > packedFormat:
		return fmt.Errorf("sweep %s wrote it in format %d, and this program knows formats up to %d: %w",
			s.Version, s.Format, packedFormat, ErrNewerFormat)
	}
	return nil
}
