package grid

import (
	"maps"
	"slices"
	"strings"

	"rlsweep/results/words"
)

// cell is a variant with the keys of `each` and `across` held at one value.
type cell struct {
	*space
	pins map[*axis]int
}

// free returns the axes that are left to search.
func (c cell) free() []*axis {
	return slices.DeleteFunc(slices.Clone(c.axes), func(a *axis) bool {
		_, pinned := c.pins[a]
		return pinned || a.size == 1
	})
}

func (c cell) pin() {
	for a, index := range c.pins {
		c.move(a, index)
	}
}

// arm is one search: the part of the grid with one value of the keys in `each`.
type arm struct {
	name  string
	cells [][]cell // by task, and then by variant
}

// divide cuts the grid into arms and tasks. Without `each` and `across` there is one of each.
func (x *expansion) divide() (arms []*arm, tasks []string) {
	x.checkDividers()
	armOf, taskOf := map[string]*arm{}, map[string]int{}
	for _, s := range x.spaces {
		for _, c := range x.cellsOf(s) {
			c.pin()
			name, task := c.describe(x.search.each), c.describe(x.search.across)
			if _, met := taskOf[task]; !met {
				taskOf[task], tasks = len(tasks), append(tasks, task)
			}
			if armOf[name] == nil {
				armOf[name] = &arm{name: name}
				arms = append(arms, armOf[name])
			}
			a := armOf[name]
			a.cells = append(a.cells, make([][]cell, len(tasks)-len(a.cells))...)
			a.cells[taskOf[task]] = append(a.cells[taskOf[task]], c)
			if len(arms)*len(tasks) > maxCells {
				x.faults.add(x.search.at, "search", "each and across make more than %d combinations, the limit; give their keys fewer values", maxCells)
				return nil, nil
			}
		}
	}
	for _, a := range arms {
		a.cells = append(a.cells, make([][]cell, len(tasks)-len(a.cells))...)
		x.checkTasksAlike(a, tasks)
	}
	return arms, tasks
}

func (x *expansion) checkDividers() {
	var keys []string
	for _, e := range x.allEntries() {
		keys = append(keys, e.key)
	}
	for name, named := range map[string][]string{"across": x.search.across, "each": x.search.each} {
		for _, key := range named {
			if !slices.Contains(keys, key) {
				x.faults.add(x.search.place(name), "search."+name, "the grid sets no %q; %s%s names keys that have lists of values", key, words.Suggest(key, keys), name)
			}
		}
	}
	for _, s := range x.spaces {
		for _, key := range x.search.across {
			if slices.ContainsFunc(x.search.each, func(other string) bool {
				return other == key || s.axisOf[key] != nil && s.axisOf[key] == s.axisOf[other]
			}) {
				x.faults.add(x.search.place("across"), "search.across", "%s is in each too, or zipped with a key there; a key is either judged over or searched apart, so keep one", key)
			}
		}
	}
}

func (x *expansion) cellsOf(s *space) []cell {
	cells := []cell{{s, map[*axis]int{}}}
	for _, key := range slices.Concat(x.search.each, x.search.across) {
		a := s.axisOf[key]
		if _, pinned := cells[0].pins[a]; a == nil || pinned {
			continue
		}
		if a.size == 0 {
			x.faults.add(s.entries[key].at, key, "is in each or across, so its range needs an n")
			continue
		}
		var more []cell
		for i := range min(len(cells)*a.size, maxCells+1) {
			c := cell{s, maps.Clone(cells[i/a.size].pins)}
			c.pins[a], more = i%a.size, append(more, c)
		}
		cells = more
	}
	return cells
}

// describe gives the present values of some keys.
func (s *space) describe(keys []string) string {
	var parts []string
	for _, key := range keys {
		if v, given := s.given[key]; given {
			parts = append(parts, key+"="+strings.Join(v.Texts, ","))
		} else {
			parts = append(parts, key+" unset")
		}
	}
	return strings.Join(parts, " ")
}

// checkTasksAlike makes sure that a config means the same on every task.
func (x *expansion) checkTasksAlike(a *arm, tasks []string) {
	sameAxes := func(c, d cell) bool {
		return slices.Equal(signatures(c.free()), signatures(d.free()))
	}
	for t, cells := range a.cells {
		if !slices.EqualFunc(cells, a.cells[0], sameAxes) {
			x.faults.add(x.search.place("across"), "search.across", "each config must run on both %s and %s, but%s they have different variants, lists or ranges; make those alike, or use each",
				tasks[0], tasks[t], forArm(a.name))
		}
	}
}

func forArm(name string) string {
	if name == "" {
		return ""
	}
	return " for " + name
}

// signature stands for a key and its values, however the grid lays them out.
func (e *entry) signature() string {
	if e.span != nil {
		return e.key + e.span.signature()
	}
	var texts [][]string
	for _, v := range e.values {
		texts = append(texts, canonicalTexts(v.Texts))
	}
	return e.key + encode(texts)
}

// canonicalTexts writes 1e-3 and 0.001 alike.
func canonicalTexts(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		if x, ok := number(text); ok {
			texts[i] = encode(x)
		}
	}
	return texts
}

func (a *axis) signature() string { return joinSignatures(a.entries) }

func joinSignatures(entries []*entry) string {
	var parts []string
	for _, e := range entries {
		parts = append(parts, e.signature())
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

func signatures(axes []*axis) (all []string) {
	for _, a := range axes {
		all = append(all, a.signature())
	}
	slices.Sort(all)
	return all
}
