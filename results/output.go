package results

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"rlsweep/results/disk"
)

// CheckDestination keeps users' files from lying among the results, where they would be read as such.
func (f *Folder) CheckDestination(dir string) error {
	dir, err := filepath.Abs(dir)
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, own := range resultDirs {
			if filepath.Base(dir) == own && sameFile(filepath.Dir(dir), f.dir) || sameFile(dir, f.Path(own)) {
				return BadRequest("%s is for jobs' own files; write somewhere else, such as %s", f.Path(own), f.dir)
			}
		}
	}
	return err
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// WriteFile makes a file that the user asked for, anywhere but among the jobs'
// own files. After an error, path is as it was.
func (f *Folder) WriteFile(path string, write func(io.Writer) error) error {
	if err := f.CheckDestination(filepath.Dir(path)); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return BadRequest("%s is not a plain file; give another name", path)
	}
	if err := disk.Publish(f.disk, path, disk.Options{}, write); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// Name is the folder's own, also if it was given as ".".
func (f *Folder) Name() string {
	dir, err := filepath.Abs(f.dir)
	if err != nil {
		dir = f.dir
	}
	return filepath.Base(dir)
}
