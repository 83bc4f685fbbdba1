// Package scriptlog reads the logs that training scripts write anyway: Stable-Baselines3's
// Monitor files and evaluations, TensorBoard's event files, and CSV.
//
// Each format is read as a stream of named scalars, of which [assembly] makes episodes.
package scriptlog

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// The formats.
const (
	Monitor     = "monitor"
	TensorBoard = "tensorboard"
	CSV         = "csv"
)

type format struct {
	files, names  string // the pattern of its files, and what it calls its scalars
	reward, steps string
	newParser     func(Source) parser
}

var formats = map[string]format{
	Monitor:     {"*monitor.csv", "columns", "r", "l", newTable},
	CSV:         {"*.csv", "columns", "return", "steps", newTable},
	TensorBoard: {"*tfevents*", "tags", "charts/episodic_return", "charts/episodic_length", newEvents},
}

// Source says where a job's episodes are.
type Source struct {
	Format string
	Dir    string // the job's own
	Path   string // a pattern of files, or of folders to search in place of Dir

	// The names of an episode's return and length, if not the format's usual ones.
	// TotalSteps, in place of Steps, names a count of all steps so far.
	Return, Steps, TotalSteps string

	// Resumed lets a later event file take the place of an earlier one's steps.
	Resumed bool
	stale   map[string]fs.FileInfo
}

func (s Source) returnName() string { return cmp.Or(s.Return, formats[s.Format].reward) }
func (s Source) stepsName() string  { return cmp.Or(s.TotalSteps, s.Steps, formats[s.Format].steps) }

var patternSyntax = regexp.MustCompile(`[*?[\\]`)

// Literal is the pattern that matches just this text.
func Literal(text string) string { return patternSyntax.ReplaceAllString(text, `\$0`) }

// PassOverPresent leaves out the files that there are now, for as long as they do not change.
func (s *Source) PassOverPresent() {
	present := map[string]fs.FileInfo{}
	for _, path := range slices.Concat(s.Files(), s.evaluationFiles()) {
		if info, err := os.Stat(path); err == nil {
			present[path] = info
		}
	}
	s.stale = present
}

func (s Source) places() []string {
	if s.Path == "" {
		return []string{s.Dir}
	}
	matches, _ := filepath.Glob(s.Path) // a bad pattern matches nothing
	return matches
}

// Files lists the logs, by name.
func (s Source) Files() (paths []string) {
	for _, place := range s.places() {
		if info, err := os.Stat(place); err == nil && info.Mode().IsRegular() {
			paths = append(paths, place)
		} else {
			paths = append(paths, find(place, formats[s.Format].files)...)
		}
	}
	return s.fresh(paths)
}

func (s Source) evaluationFiles() (paths []string) {
	for _, place := range append(s.places(), s.Dir) {
		paths = append(paths, find(place, "evaluations.npz")...)
	}
	return s.fresh(paths)
}

func (s Source) fresh(paths []string) []string {
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		before, wasThere := s.stale[path]
		if !wasThere {
			return false
		}
		now, err := os.Stat(path)
		return err == nil && now.Size() == before.Size() && now.ModTime().Equal(before.ModTime())
	})
}

// find lists the files anywhere under a folder whose names match. It follows no link, which might lead to one twice.
func find(dir, pattern string) (paths []string) {
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() { // an error may come of the script's moving things about
			if matches, _ := filepath.Match(pattern, entry.Name()); matches {
				paths = append(paths, path)
			}
		}
		return nil
	})
	return paths
}

// relative shortens the path of a file in the job's folder.
func (s Source) relative(path string) string {
	if inside, err := filepath.Rel(s.Dir, path); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}
