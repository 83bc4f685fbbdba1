// Package code knows the user's own code, and holds it still while a sweep runs.
//
// A job's code is what it uses: the files that its command names, and those that Python
// imports or reads. That cannot be known beforehand, so it is watched. A hook, which Python
// loads as sitecustomize, notes each file in a trace, and a [Use] turns that into a record
// in the run folder.
//
// Before a sweep starts, a [Review] sets those records against the files as they are now.
// A config whose files are unchanged keeps its id. Any other gets a digest in its id, so
// its jobs, checkpoints and decisions start afresh, and undoing the edit finds the old ones.
//
// The review then takes a [Hold]: a copy of each file that may turn out to be code. The hook
// serves those copies under the files' own paths, so a program still writes where it always
// did. A program that is not Python is started in a mirror of its folder instead (mirror.go).
// Secrets and data are never copied. They are read in place, and a change stops the sweep.
//
// What a job looks for counts too (sought.go), so a file that is added there is an edit, and a
// hold hides it (additions.go). A program that starts in its job's folder finds copies of the
// project there (copies.go), and what it writes above that folder is its own (nest.go).
package code

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rlsweep/sweep/internal/child"
)

// Program is what a config runs of the user's.
type Program struct {
	Name     string   // stands for its command or module, whatever the arguments
	Line     string   // shared by configs that differ only in length, reading and code
	Words    []string // its command, with the placeholders filled
	Modules  []string // that Python is told to import
	Patterns []string // further files that are code
	Gym      bool     // Gymnasium's bridge runs it
}

// Version is the code that a config runs.
type Version struct {
	Digest string // which its ids have; none for a folder's first code
	Hold   string // where its copy lies
}

// Edition gives every config of a sweep its version, also those that a search has yet to choose.
type Edition struct {
	Hold     string
	Programs map[string]string // each one's digest
	Kept     map[string]string // by line, for the configs that an edit has not touched
}

// Of returns a config's version.
func (e *Edition) Of(p *Program) Version {
	if digest, kept := e.Kept[p.Line]; kept {
		return Version{digest, e.Hold}
	}
	return Version{e.Programs[p.Name], e.Hold}
}

var moduleName = regexp.MustCompile(`^[A-Za-z_][\w.]*$`)

// modules are the top-level names of those that the program is started with.
func (p *Program) modules() (names []string) {
	all := slices.Clone(p.Modules)
	if i := slices.Index(p.Words, "-m"); i > 0 && i+1 < len(p.Words) && runsPython(p.Words[:i]) {
		all = append(all, p.Words[i+1])
	}
	for _, name := range all {
		if moduleName.MatchString(name) {
			names = append(names, strings.Split(name, ".")[0])
		}
	}
	return names
}

// mention is a part of a command that may be the path of a file.
type mention struct {
	word   int // its index
	path   string
	script bool // it stands where a script would
}

var redirection = regexp.MustCompile(`\d?>>? *\S+`)

// mentions lists the parts of a command that may name files of the project.
func mentions(words []string) []mention {
	return slices.DeleteFunc(partsOf(words), func(m mention) bool { return isTool(m.path) })
}

// partsOf lists each word, what follows its = or :, and the words of a shell's script.
func partsOf(words []string) (all []mention) {
	for i, word := range words {
		parts := []string{word}
		if strings.ContainsAny(word, " \n") {
			parts = append(parts, strings.FieldsFunc(redirection.ReplaceAllString(word, ""), func(c rune) bool { return strings.ContainsRune(" \t\n;&|<()\"'", c) })...)
		}
		for _, part := range parts {
			if at := strings.IndexAny(part, "=:"); at > 0 {
				all = append(all, mention{i, strings.Trim(part[at+1:], `'"`), false})
			}
			afterFlag := i > 0 && strings.HasPrefix(words[i-1], "-")
			if onPath := i == 0 && !strings.Contains(part, "/"); !onPath && !strings.HasPrefix(part, "-") {
				all = append(all, mention{i, part, !afterFlag || isSource(part) || filepath.Ext(part) == ".sh"})
			}
		}
	}
	return slices.DeleteFunc(all, func(m mention) bool { return m.path == "" })
}

func runsPython(words []string) bool { return slices.ContainsFunc(words, child.IsPython) }

func isSource(path string) bool { return filepath.Ext(path) == ".py" }

var systemPath = regexp.MustCompile(`^/(?:usr/(?:local/)?)?(?:s?bin|lib\w*)/|^/(?:dev|proc|sys|etc|nix|snap)/`)

// isTool reports whether a path belongs to the system or to an environment of Python's, and not to a project.
func isTool(path string) bool {
	dir := filepath.Dir(path)
	return child.IsPython(path) || systemPath.MatchString(path) || filepath.Base(dir) == "bin" && isEnvironment(filepath.Dir(dir))
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// scriptOf returns the file that a command runs, if it names one.
func scriptOf(words []string, exists func(path string) bool) (script mention, ok bool) {
	if len((&Program{Words: words}).modules()) > 0 {
		return mention{}, false
	}
	for _, m := range mentions(words) {
		if m.script && exists(m.path) {
			return m, true
		}
	}
	return mention{}, false
}

// declared lists the files that the patterns match, and all under the folders that they match.
func declared(patterns []string) (paths []string) {
	for _, pattern := range patterns {
		// As in a shell, dir/**/*.c is any such file under dir.
		top, name, deep := strings.Cut(pattern, "**")
		matches, _ := filepath.Glob(cmp.Or(top, ".")) // the grid has checked it
		for _, match := range matches {
			_ = filepath.WalkDir(match, func(path string, entry fs.DirEntry, err error) error {
				if err == nil && entry.IsDir() && path != match && isLeftOut(path) {
					return fs.SkipDir
				}
				fits, _ := filepath.Match("*"+strings.TrimPrefix(name, "/"), filepath.Base(path))
				if (fits || !deep) && isFile(path) {
					paths = append(paths, path)
				}
				return nil
			})
		}
	}
	return paths
}

// CheckPattern refuses one that is malformed.
func CheckPattern(pattern string) error {
	if _, err := filepath.Match(pattern, ""); err != nil {
		return fmt.Errorf("%q is no pattern like src/*.jl: %w", pattern, err)
	}
	return nil
}
