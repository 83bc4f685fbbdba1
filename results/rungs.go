package results

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
)

// RungDir is the run folder of a short rung of halving.
func (f *Folder) RungDir(length int) string { return f.Path(rungsDir, strconv.Itoa(length)) }

// Rungs returns the folders of the short rungs that have begun, the shortest first.
func (f *Folder) Rungs() (dirs []string, err error) {
	names, err := f.names(rungsDir)
	if err != nil {
		return nil, errors.New(damage(f.Path(rungsDir), err))
	}
	var lengths []int
	for _, name := range names {
		if episodes, err := strconv.Atoi(name); err == nil && Open(f.RungDir(episodes), "").Exists() {
			lengths = append(lengths, episodes)
		}
	}
	slices.Sort(lengths)
	for _, episodes := range lengths {
		dirs = append(dirs, f.RungDir(episodes))
	}
	return dirs, nil
}

// Stage is the path of a rung's folder from the run folder that it is part of, and empty for any other folder.
func (f *Folder) Stage() string {
	dir := filepath.Clean(f.dir)
	stage := filepath.Join(rungsDir, filepath.Base(dir))
	if filepath.Join(dir, "..", "..", "..", stage) != dir {
		return ""
	}
	return stage
}

// Top is the run folder that a rung's folder is part of, or else f.
func (f *Folder) Top() *Folder {
	if f.Stage() == "" {
		return f
	}
	return OpenOn(f.disk, f.Path("..", "..", ".."), f.version)
}

// Within is the folder that is to f what a rung's folder is to its own top folder.
func (f *Folder) Within(stage string) *Folder { return OpenOn(f.disk, f.Path(stage), f.version) }
