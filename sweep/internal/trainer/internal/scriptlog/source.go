// Package scriptlog reads the logs that training scripts write anyway: Monitor files,
// TensorBoard's events, CSV, lines of JSON, what they give wandb.log, and what they print.
//
// A format is a parser, which turns a file into a stream of named numbers. All else is
// the same for every format, and follows one rule: a job has one series of training
// episodes, in the order of play.
//
//  1. The start of each file tells whether it holds returns (file.go).
//  2. Of those that do, the ones that make the series are chosen (series.go). They must
//     plainly be its lanes, its parts or its attempts. A doubt is an error, never a guess.
//  3. Their numbers are merged by attempt and time (merge.go), and each return makes an
//     episode (assembly.go). What a resumed script plays again counts once (repeats.go).
//
// Files are read a window at a time, and an episode is held in a few dozen bytes.
package scriptlog

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rlsweep/sweep/internal/code"
)

// The formats.
const (
	Monitor     = "monitor"
	TensorBoard = "tensorboard"
	CSV         = "csv"
	JSONLines   = "jsonl"
	Wandb       = "wandb"
	Text        = "text"
)

type format struct {
	files, names  string // the pattern of its files, and what it calls its numbers
	reward, steps string // the usual names
	stepped       bool   // each number has a step, which may stand in for lengths
	newParser     func(Source) parser
}

var formats = map[string]format{
	Monitor:     {"*monitor.csv", "columns", "r", "l", false, newTable},
	CSV:         {"*.csv", "columns", "return", "steps", false, newTable},
	TensorBoard: {"*tfevents*", "tags", "charts/episodic_return", "charts/episodic_length", true, newEvents},
	JSONLines:   {"*.jsonl", "names", "return", "steps", false, newJSONLines},
	Wandb:       {"", "names", "return", "steps", true, newJSONLines},
	Text:        {"", "groups", "return", "steps", false, newMatches},
}

// Formats lists their names.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// Source says where a job's episodes are.
type Source struct {
	Format  string
	Dir     string         // the job's own
	Path    string         // a pattern of files, or of folders to search in place of Dir
	Pattern *regexp.Regexp // for Text

	// The files that have what the script printed, and what it gave wandb.log.
	Printed, Logged string

	// The names of an episode's return and length, if not the format's usual ones.
	// TotalSteps, in place of Steps, names a count of all steps so far.
	Return, Steps, TotalSteps string

	// Resumed says that the logs may come from several attempts. Attempts has how many
	// returns each file held as each later attempt began; see [Source.Mend].
	Resumed  bool
	Attempts []map[string]int

	// Stale has the files that an earlier training left, which count only once they change.
	Stale map[string]string

	// MostBytes limits the memory that the episodes take; 0 is no limit.
	MostBytes int
}

func (s Source) returnName() string { return cmp.Or(s.Return, formats[s.Format].reward) }
func (s Source) stepsName() string  { return cmp.Or(s.TotalSteps, s.Steps, formats[s.Format].steps) }

var patternSyntax = regexp.MustCompile(`[*?[\\]`)

// Literal is the pattern that matches just this text.
func Literal(text string) string { return patternSyntax.ReplaceAllString(text, `\$0`) }

// Present describes the logs that there are now, as a value for Stale.
func (s Source) Present() map[string]string {
	present := map[string]string{}
	for _, path := range slices.Concat(s.Files(), s.evaluationFiles()) {
		present[path] = version(path)
	}
	return present
}

func version(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func (s Source) places() []string {
	if s.Path == "" {
		return []string{s.Dir}
	}
	matches, _ := filepath.Glob(s.Path) // a bad pattern matches nothing
	return matches
}

// Files lists the logs by name, with log-2 before log-10.
func (s Source) Files() (paths []string) {
	switch {
	case s.Format == Wandb:
		return s.fresh([]string{s.Logged})
	case s.Format == Text && s.Path == "":
		return s.fresh([]string{s.Printed})
	}
	for _, place := range s.places() {
		if info, err := os.Stat(place); err == nil && info.Mode().IsRegular() {
			paths = append(paths, place)
		} else {
			paths = append(paths, find(place, cmp.Or(formats[s.Format].files, "*.log"))...)
		}
	}
	if paths = s.fresh(paths); s.Format == JSONLines && s.Path == "" && len(paths) == 0 {
		return s.fresh([]string{s.Printed})
	}
	return paths
}

const evaluationsName = "evaluations.npz"

func (s Source) evaluationFiles() (paths []string) {
	for _, place := range append(s.places(), s.Dir) {
		paths = append(paths, find(place, evaluationsName)...)
	}
	return s.fresh(paths)
}

var numerals = regexp.MustCompile(`\d+`)

func (s Source) fresh(paths []string) []string {
	order := make(map[string]string, len(paths))
	for _, path := range paths {
		order[path] = numerals.ReplaceAllStringFunc(path, func(digits string) string { return fmt.Sprintf("%020s", digits) }) + path
	}
	slices.SortFunc(paths, func(a, b string) int { return strings.Compare(order[a], order[b]) })
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || code.IsUntouchedCopy(info) || s.Stale[path] != "" && s.Stale[path] == version(path)
	})
}

// find lists the files anywhere under a folder whose names match. It follows no link, which might lead to one twice.
func find(dir, pattern string) (paths []string) {
	if dir == "" {
		return nil
	}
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

// relative shortens the path of a file in the job's folder, and so holds if that is moved.
func (s Source) relative(path string) string {
	switch path {
	case s.Printed:
		return "its output"
	case s.Logged:
		return "its wandb.log"
	}
	if inside, err := filepath.Rel(s.Dir, path); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}

// IsLog reports whether a file of the user's would be read as a log, were it in the job's folder.
func (s Source) IsLog(path string) bool {
	is := func(pattern string) bool {
		matches, _ := filepath.Match(pattern, filepath.Base(path))
		return matches
	}
	if is(formats[Monitor].files) || is(formats[TensorBoard].files) || is(evaluationsName) {
		return true
	}
	if !is(formats[s.Format].files) && !is(filepath.Base(s.Path)) {
		return false
	}
	f, _ := s.survey(path, 1) // a damaged log is a log
	return f.hasReturns
}
