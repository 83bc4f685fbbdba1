package code

import (
	"fmt"
	"slices"

	"rlsweep/results"
	"rlsweep/results/words"
)

// callSame finds the edits of which the user has said that they change no result. Those are
// the edits since the last start. If there are none, the user takes back an earlier choice.
func (r *Review) callSame() {
	groups := r.changed()
	if len(groups) == 0 {
		for program := range r.programs {
			if digest, found := r.aheadOfCurrent(program); found {
				r.revived[program] = digest
			}
		}
		groups = slices.DeleteFunc(slices.Clone(r.groups), func(g *group) bool {
			digest, revived := r.revived[g.program]
			return !revived || g.digest != digest
		})
	}
	for _, g := range groups {
		r.edits = append(r.edits, g.edits...)
	}
	slices.SortFunc(r.edits, compareEdits)
	r.edits = slices.Compact(r.edits)
}

// aheadOfCurrent returns the latest superseded code under which more of the grid's jobs have
// finished than under the current one. Once the new code has caught up, its results stay.
func (r *Review) aheadOfCurrent(program string) (digest string, found bool) {
	current, superseded := 0, map[string]int{}
	groups := slices.DeleteFunc(slices.Clone(r.groups), func(g *group) bool { return g.program != program || !r.lines[g.line] })
	for _, g := range groups {
		if len(g.edits) > 0 {
			superseded[g.digest] += g.finished(r.asked.Seeds)
		} else if r.standing.Programs[program].Has(g.uses[0]) {
			current += g.finished(r.asked.Seeds)
		}
	}
	for _, g := range slices.Backward(groups) {
		if superseded[g.digest] > current {
			return g.digest, true
		}
	}
	return "", false
}

func (g *group) finished(seeds []int64) (jobs int) {
	for _, use := range g.uses {
		if !use.Unfinished && slices.ContainsFunc(seeds, func(seed int64) bool { return results.JobID(use.ConfigID, seed) == use.JobID }) {
			jobs++
		}
	}
	return jobs
}

// Sameness tells what --code same has done. It is empty if that was not given.
func (r *Review) Sameness() string {
	var files []string
	for _, edit := range r.edits {
		files = append(files, edit.Path)
	}
	switch {
	case r.asked.Choice != Same:
		return ""
	case len(files) == 0:
		return "--code same has no effect, as it would spare no job"
	}
	return fmt.Sprintf("--code same keeps the jobs from before the edit of %s", words.Listed(slices.Compact(files), filesNamed))
}
