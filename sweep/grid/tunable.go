package grid

import (
	"maps"
	"slices"
	"strings"

	"rlsweep/sweep/internal/bayes"
	"rlsweep/sweep/internal/plan"
)

// Space is an arm of a Bayesian search, as a unit cube. It is used by one goroutine.
type Space struct {
	Dimensions []Dimension

	x           *expansion
	arm         *arm
	dimensionOf map[*axis]int // only those that some config uses
}

// Spaces reads a Bayesian search's grid again, for the space of each arm.
func Spaces(source plan.Source, catalog plan.Catalog) ([]*Space, error) {
	x, _, err := expandText(source, catalog, maxJobs)
	if err != nil {
		return nil, err
	}
	return x.tunable, nil
}

// openSpaces finds each arm's dimensions, and adds a sample of its configs to the plan.
func (x *expansion) openSpaces(arms []*arm) {
	tasks := len(x.Search.Tasks)
	x.Search.Trials, x.Search.Batch = x.search.runs/tasks, max(1, x.search.batch/tasks)
	var rules []string
	for _, r := range x.rules {
		rules = append(rules, joinSignatures(r.entries))
	}
	slices.Sort(rules)
	for _, a := range arms {
		if len(a.cells[0]) > maxCells {
			x.faults.add(x.search.at, "search", "bayes takes at most %d variants, not %d; use lists and ranges, or method: random", maxCells, len(a.cells[0]))
		}
		if len(x.faults) > 0 {
			return
		}
		s := &Space{x: x, arm: a, dimensionOf: map[*axis]int{}}
		sample, used := s.probe()
		s.number(used)
		key := x.armKey(a, sample, x.Search.Batch, slices.Sorted(maps.Keys(used)), rules)
		x.Search.Arms, x.tunable = append(x.Search.Arms, plan.Arm{Name: a.name, Key: key, Drawn: sample}), append(x.tunable, s)
	}
}

// probe returns some configs, which depend on no other arm's keys, and the axes that they use, by signature.
func (s *Space) probe() (sample [][]int, used map[string]*axis) {
	x, active := s.x, map[*axis]bool{}
	variants := len(s.arm.cells[0])
	for draw := range max(256, 16*variants) {
		var here []*axis
		indices := x.addOnAllTasks(s.arm, func(cells []cell) *space {
			c := cells[draw%variants]
			c.put(func(a *axis) float64 { return x.search.fraction(uint32(draw), nil, a.name()) })
			res := x.resolver.Resolve(c.given)
			here = append(here, c.searched(&res)...)
			return c.space
		})
		if indices != nil && !slices.ContainsFunc(sample, func(old []int) bool { return slices.Equal(old, indices) }) {
			sample = append(sample, indices)
			for _, a := range here {
				active[a] = true
			}
		}
	}
	used = map[string]*axis{}
	for a := range active {
		used[a.signature()] = a
	}
	return sample, used
}

// number gives a dimension to each axis that is used. Variants share one only if they give it the same values.
func (s *Space) number(used map[string]*axis) {
	sorted := slices.Sorted(maps.Keys(used))
	for _, signature := range sorted {
		s.Dimensions = append(s.Dimensions, newDimension(used[signature]))
	}
	for _, c := range slices.Concat(s.arm.cells...) {
		for _, a := range c.free() {
			if d, found := slices.BinarySearch(sorted, a.signature()); found {
				s.dimensionOf[a] = d
			}
		}
	}
	if variants := s.arm.cells[0]; len(variants) > 1 {
		s.Dimensions = append(s.Dimensions, variantChoice(variants))
	}
}

// put moves each free axis a fraction of the way along.
func (c cell) put(fraction func(*axis) float64) {
	c.pin()
	for _, a := range c.free() {
		if e := a.entries[0]; a.size == 0 {
			c.given[e.key] = e.span.value(e.span.short(fraction(a)))
		} else {
			c.moveTo(a, fraction(a))
		}
	}
}

// searched returns the free axes that a resolution depends on.
func (c cell) searched(res *plan.Resolution) []*axis {
	return slices.DeleteFunc(c.active(res), func(a *axis) bool {
		_, pinned := c.pins[a]
		return pinned
	})
}

// Locate returns the config at a point, as the tuner knows it and as it runs on each task.
// There is none if a rule excludes it, or it cannot run, on any of them.
func (s *Space) Locate(point []float64) (found bayes.Config, onTasks []plan.Config, ok bool) {
	found.Point = slices.Repeat([]float64{bayes.Idle}, len(s.Dimensions))
	variant := 0
	if variants, last := len(s.arm.cells[0]), len(point)-1; variants > 1 {
		variant = min(variants-1, int(point[last]*float64(variants)))
		found.Point[last] = middleOf(variant, variants)
	}
	var ids []string
	for _, cells := range s.arm.cells {
		c := cells[variant]
		c.put(func(a *axis) float64 {
			if d, used := s.dimensionOf[a]; used {
				return max(0, point[d])
			}
			return 0
		})
		res := s.x.resolver.Resolve(c.given)
		if s.x.excluded(c.space, &res) || len(res.Faults) > 0 || res.Cost().Bytes > maxJobBytes {
			return found, nil, false
		}
		for _, a := range c.searched(&res) {
			if d, used := s.dimensionOf[a]; used {
				found.Point[d] = a.coordinate(point[d])
			}
		}
		config := s.x.resolver.Config(&res)
		config.Varying = s.x.Configs[0].Varying
		onTasks, ids = append(onTasks, config), append(ids, config.ID)
	}
	found.ID = strings.Join(ids, " ")
	return found, onTasks, true
}

// coordinate is where the value lies that the axis has at a fraction.
func (a *axis) coordinate(fraction float64) float64 {
	if span := a.entries[0].span; a.size == 0 {
		return span.fractionOf(span.short(max(0, fraction)))
	}
	return middleOf(a.index, a.size)
}

func middleOf(index, count int) float64 { return (float64(index) + 0.5) / float64(count) }
