package code

import (
	"bytes"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"rlsweep/results"
)

// Finished is a job that ran with nobody watching which files it used.
type Finished struct {
	results.CodeUse // without its files
	Program         *Program
	Params          string
}

// recordUnrecorded has such jobs take the project as it stands.
func (r *Review) recordUnrecorded(h *Hold, s Start) error {
	recorded := map[string]bool{}
	for _, g := range r.groups {
		for _, use := range g.uses {
			recorded[use.JobID] = true
		}
	}
	jobs, err := s.Unrecorded(func(jobID string) bool { return recorded[jobID] })
	assumed := map[string]results.CodeFiles{}
	for _, job := range jobs {
		if err != nil || !r.programs[job.Program.Name] {
			continue
		}
		if assumed[job.ConfigID] == nil {
			assumed[job.ConfigID] = h.named(job.Program)
			h.addMentioned(assumed[job.ConfigID], job.Params)
		}
		job.CodeUse.Program, job.Line, job.Files, job.Time = job.Program.Name, job.Program.Line, assumed[job.ConfigID], time.Now().UTC()
		job.Patterns = job.Program.Patterns
		err = r.code.SaveUse(job.CodeUse)
	}
	return err
}

// recordQueued notes what queued jobs are going to use. Else a sweep that starts after an edit,
// and before any of them, would give other code the same ids.
func (r *Review) recordQueued(h *Hold, s Start) (err error) {
	if !s.Queued {
		return nil
	}
	for name, digest := range r.Programs {
		if r.hasBegun(name, digest) {
			continue
		}
		use := results.CodeUse{Program: name, Code: digest, Time: time.Now().UTC()}
		var text []string
		seen := map[string]bool{}
		for _, p := range s.Programs {
			for _, word := range slices.Concat(p.Words, p.Modules) {
				if p.Name == name && !seen[word] {
					use.Patterns, text, seen[word] = p.Patterns, append(text, word), true
				}
			}
		}
		all := &Program{Words: text, Patterns: use.Patterns}
		use.Files = h.named(all)
		h.addMentioned(use.Files, strings.Join(all.Words, " "))
		err = errors.Join(err, r.code.SaveQueued(use))
	}
	return err
}

var (
	identifier = regexp.MustCompile(`[\pL\d_-]+`)
	// pythonMention is an import, or a string that may be a path or a module's name.
	pythonMention = regexp.MustCompile(`(?m)(?:^|[;:])\s*(?:from\s+\S+\s+)?import\b(?:\s*\([^)]*|[^#\n]*)|"[^"\s]+"|'[^'\s]+'`)
)

// addMentioned stands in for a trace. A held file counts as used if its name, without its
// ending, is a word of the text or of a file that counts. In Python only imports and strings mention files.
func (h *Hold) addMentioned(files results.CodeFiles, text string) {
	byName := map[string][]string{}
	for key, file := range h.Files {
		name := strings.Split(filepath.Base(key), ".")[0]
		if name == "__init__" || name == "__main__" {
			name = filepath.Base(filepath.Dir(key))
		}
		if file.Held && filepath.Ext(key) != ".md" {
			byName[name] = append(byName[name], key)
		}
	}
	var visit func(text string)
	read := func(key string) {
		contents, _ := h.code.File(files[key].Digest) // only held files have any
		if isSource(key) {
			contents = bytes.Join(pythonMention.FindAll(contents, -1), []byte(" "))
		}
		visit(string(contents))
	}
	visit = func(text string) {
		for _, name := range identifier.FindAllString(text, -1) {
			keys := byName[name]
			delete(byName, name)
			for _, key := range keys {
				files[key] = h.Files[key]
				read(key)
			}
		}
	}
	for _, key := range slices.Collect(maps.Keys(files)) {
		read(key)
	}
	visit(text)
}
