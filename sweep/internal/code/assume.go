package code

import (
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
		err = r.code.SaveUse(job.CodeUse)
	}
	return err
}

var identifier = regexp.MustCompile(`[\pL\d_-]+`)

// addMentioned stands in for a trace. A held file counts as used if its name, without its
// ending, is a word of the text or of a file that counts.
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
