package code

import (
	"maps"
	"slices"

	"rlsweep/results"
)

// newStanding is the review's verdict, which commands that only read the folder go by.
// It judges all the folder's configs, but for those of other programs that lie elsewhere.
func (r *Review) newStanding() results.CodeStanding {
	standing := results.CodeStanding{Superseded: map[string]results.CodeChange{}, Packages: map[string]string{}, Programs: map[string]results.CurrentCode{}}
	for start, dir := range r.places.Anchored {
		if isPackage(start) {
			standing.Packages[start] = dir
		}
	}
	maps.Copy(standing.Programs, r.standing.Programs)
	for name := range r.programs {
		standing.Programs[name] = r.currentCode(name)
	}
	for _, g := range r.groups {
		if g.queued {
			continue
		}
		judged := r.programs[g.program] || r.isHere(g)
		for _, use := range g.uses {
			before, was := r.standing.Superseded[use.ConfigID]
			if !judged && was {
				standing.Superseded[use.ConfigID] = before
			} else if judged && len(g.edits) > 0 {
				standing.Superseded[use.ConfigID] = results.CodeChange{Files: g.files(), Accepted: before.Accepted || r.programs[g.program]}
			}
		}
	}
	return standing
}

func (r *Review) currentCode(program string) results.CurrentCode {
	current := results.CurrentCode{Digest: r.Programs[program], Dir: r.places.WorkDir, Kept: map[string]string{}}
	for _, g := range r.groups {
		if g.program != program {
			continue
		}
		if digest, kept := r.Kept[g.line]; kept && digest != current.Digest {
			current.Kept[g.line] = digest
		}
		current.Edited = append(current.Edited, g.files()...)
	}
	if len(current.Edited) == 0 { // its other codes, if it has any, have been called the same
		current.Edited = r.standing.Programs[program].Edited
	}
	current.Edited = slices.Compact(slices.Sorted(slices.Values(current.Edited)))
	return current
}
