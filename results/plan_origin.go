package results

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
)

// A later plan replaces those of the same grid. This file says which grids are the same.

// origin stands for a grid file and this folder together, however they were named.
// Plans that were copied in from another folder thus replace none of this one's.
func (f *Folder) origin(grid string) string {
	hash := sha256.Sum256([]byte(realPath(grid) + "\n" + realPath(f.dir)))
	return fmt.Sprintf("%x", hash[:8])
}

// realPath follows links as far as the path exists.
func realPath(path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		return path // at worst, two grids count as one
	}
	if target, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return target
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// searchedIn reports whether the other plan has all of this one's search, at whatever stage or budget.
// Unlike an origin, that can be told after the folder or the grid has moved.
func (p *planHeader) searchedIn(other *planHeader) bool {
	return len(p.Arms) > 0 && !slices.ContainsFunc(p.Arms, func(key string) bool { return !slices.Contains(other.Arms, key) })
}

func (p *planHeader) replacedBy(later *planHeader) bool {
	if later.sequence <= p.sequence {
		return false
	}
	if p.searchedIn(later) {
		return true
	}
	if len(p.origins()) == 0 || len(p.Origins) == 0 && later.Origin == "" {
		return filepath.Clean(later.Grid) == filepath.Clean(p.Grid)
	}
	return slices.ContainsFunc(p.origins(), func(origin string) bool { return origin == later.Origin || slices.Contains(later.Succeeds, origin) })
}

func (p *planHeader) origins() []string {
	if p.Origin == "" {
		return p.Origins
	}
	return []string{p.Origin}
}

// placeOf is the path of a grid file from the folder, which holds when the two move together.
func (f *Folder) placeOf(grid string) string {
	place, _ := filepath.Rel(realPath(f.dir), realPath(grid)) // both are absolute
	return place
}

// gridOf is where a plan's grid file would now lie.
func (f *Folder) gridOf(plan *planHeader) string {
	if plan.Place == "" {
		return plan.Grid
	}
	return filepath.Join(realPath(f.dir), plan.Place)
}

// formerOrigins returns the other origins under which the named plans were recorded for this grid file.
// It is theirs if it lies where they say, or if it has their file's name, and that file is gone.
func (p Plans) formerOrigins(grid string, names []string) (origins []string) {
	for _, name := range names {
		data, _, _ := p.folder.record(plannedDir, name)
		plan, _, err := decodeHeader(name, data)
		if err != nil {
			continue // status tells of damage
		}
		theirs := p.folder.gridOf(plan)
		if realPath(theirs) == realPath(grid) || filepath.Base(theirs) == filepath.Base(grid) && exists(grid) && !exists(theirs) {
			origins = append(origins, plan.origins()...)
		}
	}
	own := p.folder.origin(grid)
	slices.Sort(origins)
	return slices.DeleteFunc(slices.Compact(origins), func(origin string) bool { return origin == own })
}
