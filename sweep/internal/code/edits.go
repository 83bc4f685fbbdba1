package code

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rlsweep/results"
)

func compareEdits(a, b results.CodeEdit) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.From, b.From))
}

// compare finds each group's edits.
func (r *Review) compare() {
	alike := results.NewAlike(append(r.code.Same(), results.SameCode{Edits: r.edits}))
	now, finder, ofSet := memo(r.now), newFinder(), map[string][]results.CodeEdit{}
	for _, g := range r.groups {
		g.edits = nil
		for _, use := range g.uses {
			set := fmt.Sprint(use.Set, " ", use.SoughtSet, use.Patterns)
			if _, known := ofSet[set]; !known {
				ofSet[set] = []results.CodeEdit{}
				for key, then := range r.withNewMatches(use, finder) {
					if !r.outputs[key] && !alike.Same(key, then.Digest, now(key)) && !mayBeMissing(key, then, now(key)) {
						ofSet[set] = append(ofSet[set], results.CodeEdit{Path: key, From: then.Digest, To: now(key)})
					}
				}
			}
			g.edits = append(g.edits, ofSet[set]...)
		}
		slices.SortFunc(g.edits, compareEdits)
		g.edits = slices.Compact(g.edits)
	}
}

// withNewMatches returns a job's files, and those that have since come or gone where it looked, or where its patterns do.
func (r *Review) withNewMatches(use results.CodeUse, f *finder) results.CodeFiles {
	others := r.soughtEdits(use, f)
	for _, path := range declared(use.Patterns) {
		others[r.places.key(path)] = results.CodeFile{Digest: absent}
	}
	if len(others) == 0 {
		return use.Files
	}
	files, grids := maps.Clone(use.Files), map[string]bool{r.places.key(r.asked.Grid): true}
	for _, grid := range r.code.Grids() {
		grids[grid.Path] = true
	}
	for key, file := range others {
		if path, _ := r.places.path(key); files[key].Digest == "" && files[path].Digest == "" && !grids[key] {
			files[key] = file
		}
	}
	return files
}

// now is a file's digest, or nothing if its package cannot be found.
func (r *Review) now(key string) string {
	if path, ok := r.places.path(key); ok {
		return r.digests.of(path)
	}
	return ""
}

// mayBeMissing tells the files whose absence is no edit, as a copy of a project often lacks its data and secrets,
// and what jobs have made.
func mayBeMissing(key string, then results.CodeFile, now string) bool {
	return now == "" || now == absent && !then.Held && (then.Fresh || strings.HasPrefix(then.Digest, dataPrefix) || isHidden(key) || filepath.IsAbs(key))
}

// EditedSince names the files that a job used, and that are no longer as it found them.
func EditedSince(folder *results.Folder, jobID string) []string {
	use, recorded := folder.Code().Use(jobID)
	if !recorded {
		return nil
	}
	r, err := NewReview(folder, Asked{})
	for _, g := range r.groups {
		if err == nil && g.line == use.Line && g.digest == use.Code && r.isHere(g) {
			return g.files()
		}
	}
	return nil
}
