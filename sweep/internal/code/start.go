package code

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rlsweep/results"
)

// Grid is a grid file as it is about to run.
type Grid struct {
	Path string
	Text []byte
	Set  []string
}

// Start is a sweep that is about to run.
type Start struct {
	Grid     Grid
	Programs []Started
	Queued   bool // its jobs may begin much later
	// Unrecorded yields the finished jobs that have no record of their code, given a test of that.
	Unrecorded func(recorded func(jobID string) bool) ([]Finished, error)
	Warn       func(string)
}

// Begin records the verdicts in the folder, and takes a hold. It decides again, now that it
// may ask Python where its packages lie, and returns [Review.Question] if there is one.
func (r *Review) Begin(ctx context.Context, folder *results.Folder, s Start) error {
	r.code = folder.Code()
	project, err := findProject(ctx, s.Programs)
	if err != nil {
		return err
	}
	maps.Copy(r.places.Anchored, project.Anchored)
	project.places = r.places
	r.decide()
	if err := r.Question(); err != nil {
		return err
	}
	warnOfIdlePatterns(s)
	hold, err := r.takeHold(ctx, project, s)
	if err != nil {
		return err
	}
	if len(r.edits) > 0 {
		if err := r.code.SaveSame(results.SameCode{Time: time.Now().UTC(), Edits: r.edits}); err != nil {
			return err
		}
	}
	if err := errors.Join(r.recordUnrecorded(hold, s), r.recordDeclared(hold, s.Programs), r.recordQueued(hold, s), r.code.SaveStanding(r.newStanding())); err != nil {
		return err
	}
	return saveGrid(r.code, project, s.Grid)
}

// warnOfIdlePatterns catches a slip that would let edits pass unnoticed.
func warnOfIdlePatterns(s Start) {
	checked := map[string]bool{}
	for _, p := range s.Programs {
		for _, pattern := range p.Patterns {
			if !checked[pattern] && len(declared([]string{pattern})) == 0 {
				s.Warn(fmt.Sprintf("code: %q matches no file; write it as a path from the folder where sweep runs", pattern))
			}
			checked[pattern] = true
		}
	}
}

// SaveGrid stores the grid of a sweep that runs none of the user's code.
func SaveGrid(folder *results.Folder, grid Grid) error {
	at, err := here()
	return cmp.Or(err, saveGrid(folder.Code(), project{places: at}, grid))
}

func saveGrid(code results.Code, p project, grid Grid) error {
	stored := results.StoredGrid{Path: p.key(grid.Path), Set: grid.Set}
	if !filepath.IsLocal(stored.Path) && !slices.ContainsFunc(p.roots, func(root string) bool { return within(p.absolute(grid.Path), root) }) {
		stored.Path = filepath.Base(grid.Path)
	}
	if dir := p.key("."); filepath.IsAbs(dir) {
		stored.Dir = dir
	}
	for _, root := range p.roots {
		if down, _ := filepath.Rel(root, p.WorkDir); filepath.IsLocal(down) && down != "." && strings.Count(down, "/") >= len(stored.Within) {
			stored.Within = strings.Split(down, "/")
		}
	}
	return code.SaveGrid(stored, grid.Text)
}

// takeHold copies the project's files, and notes the digests of those that jobs are known to read in place.
func (r *Review) takeHold(ctx context.Context, p project, s Start) (*Hold, error) {
	var found []candidate
	for _, root := range p.roots {
		more, err := candidates(ctx, root, p.named)
		if err != nil && ctx.Err() == nil {
			s.Warn(fmt.Sprintf("%v; so its files are read in place, and an edit stops the sweep", err))
		}
		found = append(found, more...)
	}
	grid := p.absolute(s.Grid.Path)
	found = slices.DeleteFunc(found, func(c candidate) bool { return c.path == grid || r.outputs[p.key(c.path)] })
	chosen, err := choose(found, p.named)
	if err != nil {
		return nil, err
	}
	h := &Hold{code: r.code, digests: r.digests}
	h.manifest = manifest{places: p.places, Roots: p.roots, Grid: grid, Programs: r.Programs, Outputs: slices.Sorted(maps.Keys(r.outputs))}
	if err := h.copyIn(ctx, chosen); err != nil {
		return nil, err
	}
	for path := range p.named {
		h.holdLink(h.namedKey(path), path)
	}
	for _, c := range found {
		if key := p.key(c.path); (c.tracked || isSource(c.path)) && !h.Files[key].Held && isLink(c.path) {
			h.holdLink(key, c.path)
		}
	}
	inPlace := func(key string) {
		if digest := r.now(key); !h.Files[key].Held && !r.outputs[key] && digest != absent && digest != "" && key != p.key(grid) {
			h.Files[key] = results.CodeFile{Digest: digest}
		}
	}
	for path := range p.named {
		inPlace(h.namedKey(path))
	}
	sets := map[string]bool{}
	for _, g := range r.groups {
		for _, use := range g.uses {
			if r.programs[g.program] && len(g.edits) == 0 && !sets[use.Set] {
				sets[use.Set] = true
				for key, file := range use.Files {
					if !file.Fresh {
						inPlace(key)
					}
				}
			}
		}
	}
	h.listFolders()
	r.Hold, err = h.save()
	return h, err
}

// recordDeclared adds to earlier jobs' records the files that the grid has since named under code.
func (r *Review) recordDeclared(h *Hold, programs []Started) error {
	patterns := map[string][]string{}
	for _, p := range programs {
		patterns[p.Name] = p.Patterns
	}
	keysOf := memo(func(program string) []string { return h.declaredKeys(patterns[program]) })
	for _, g := range r.groups {
		for _, use := range g.uses {
			files := maps.Clone(use.Files)
			for _, key := range keysOf(g.program) {
				files[key] = cmp.Or(files[key], h.Files[key])
			}
			if len(g.edits) == 0 && !g.queued && len(files) > len(use.Files) {
				use.Files, use.Patterns = files, patterns[g.program]
				if err := r.code.SaveUse(use); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
