package compare

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"rlsweep/results"
	"rlsweep/results/rank"
)

// entry is a row of the comparison: a label, as some of the folders have it.
type entry struct {
	name, label string
	folders     []int
}

func (e entry) has(c *rank.Config) bool {
	return slices.ContainsFunc(e.folders, func(folder int) bool { return c.Labels[folder] == e.label })
}

// runsOf returns a copy of those that the entry's folders hold.
func (e entry) runsOf(c *rank.Config) []rank.Run {
	return slices.DeleteFunc(slices.Clone(c.WithFreshSeeds().Runs), func(run rank.Run) bool {
		return !slices.ContainsFunc(run.Folders, func(folder int) bool { return slices.Contains(e.folders, folder) })
	})
}

// entries gives each label one, unless it stands for different configs in different folders.
func entries(r *rank.Ranking, tasks []*Task) (all []entry) {
	holders := map[string]map[int]bool{}
	for _, c := range r.All {
		for folder, label := range c.Labels {
			if holders[label] == nil {
				holders[label] = map[int]bool{}
			}
			holders[label][folder] = true
		}
	}
	for _, label := range slices.Sorted(maps.Keys(holders)) {
		var own []entry
		for _, folder := range slices.Sorted(maps.Keys(holders[label])) {
			next := entry{label, label, []int{folder}}
			if i := slices.IndexFunc(own, func(e entry) bool { return agree(r, tasks, e, next) }); i >= 0 {
				own[i].folders = append(own[i].folders, folder)
			} else {
				own = append(own, next)
			}
		}
		for i := 0; i < len(own) && len(own) > 1; i++ {
			own[i].name = fmt.Sprintf("%s (%s)", label, folderName(r.Folders, own[i].folders[0]))
		}
		all = append(all, own...)
	}
	return all
}

// agree reports whether two entries of a label can be one. On each task that they share, they must have chosen
// the same config, or have chosen among the same ones, or one must be the folder of the other's best --grid,
// whose winner may have been chosen by another score.
func agree(r *rank.Ranking, tasks []*Task, a, b entry) bool {
	first, second := newChooser(r, a), newChooser(r, b)
	both := newChooser(r, entry{a.name, a.label, slices.Concat(a.folders, b.folders)})
	return !slices.ContainsFunc(tasks, func(t *Task) bool {
		ours, theirs := first.choose(t), second.choose(t)
		if ours == nil || theirs == nil || ours.Config == theirs.Config || slices.Equal(first.candidates(t), second.candidates(t)) {
			return false
		}
		joint := both.choose(t)
		return !a.confirms(r, b) && !b.confirms(r, a) || joint == nil || joint.Choice != Confirmed || ours.Config.Pick != nil || theirs.Config.Pick != nil || !a.has(joint.Config) || !b.has(joint.Config)
	})
}

// confirms reports whether one of the entry's folders has the name that best --grid gives to one of the other's.
func (e entry) confirms(r *rank.Ranking, other entry) bool {
	name := func(folder int) string { return results.Open(r.Folders[folder], "").Name() }
	return slices.ContainsFunc(e.folders, func(ours int) bool {
		return slices.ContainsFunc(other.folders, func(theirs int) bool { return name(ours) == name(theirs)+rank.WinnersSuffix })
	})
}

// folderName is the last part of a folder's path, if that tells it from the others.
func folderName(folders []string, i int) string {
	name := filepath.Base(folders[i])
	if slices.ContainsFunc(folders, func(other string) bool { return other != folders[i] && filepath.Base(other) == name }) {
		return filepath.Clean(folders[i])
	}
	return name
}
