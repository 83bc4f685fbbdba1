package code

import (
	"fmt"
	"slices"

	"rlsweep/results/words"
)

// A job's files are known by their paths from the working folder. From another folder they seem
// to have been deleted, which must not pass for an edit.

// hasAnyFile reports whether any of the files that the group used is where it should be.
func (r *Review) hasAnyFile(g *group) bool {
	for key := range g.uses[0].Files {
		if digest := r.now(key); digest != absent && digest != "" {
			return true
		}
	}
	return false
}

// leftBehind names the group's files that are missing only because the working folder is another than at
// the last start: they are still there, or else nothing of the group's is here.
func (r *Review) leftBehind(g *group) (keys []string) {
	last := places{r.standing.Programs[g.program].Dir, r.places.Anchored}
	if last.WorkDir == r.places.WorkDir {
		return nil
	}
	hasAny := r.hasAnyFile(g)
	for _, edit := range g.edits {
		if path, _ := last.path(edit.Path); edit.To == absent && (!hasAny || last.WorkDir != "" && exists(path)) {
			keys = append(keys, edit.Path)
		}
	}
	return slices.Compact(keys)
}

// isHere reports whether the group's project seems to be the one in the working folder.
func (r *Review) isHere(g *group) bool { return r.hasAnyFile(g) && len(r.leftBehind(g)) == 0 }

// findAstray returns the error of a sweep that is started in the wrong folder, or nil.
func (r *Review) findAstray() error {
	if r.asked.Choice == New {
		return nil
	}
	for _, g := range r.changed() {
		missing := r.leftBehind(g)
		if len(missing) == 0 {
			continue
		}
		folder := "the project's folder"
		if dir := r.standing.Programs[g.program].Dir; exists(dir) {
			folder = dir
		}
		return fmt.Errorf("the earlier jobs used %s, which cannot be found from %s. Run the grid from %s, or add --code new to run them afresh from here",
			words.Listed(missing, filesNamed), r.places.WorkDir, folder)
	}
	return nil
}
