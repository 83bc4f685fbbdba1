package grid

import (
	"maps"
	"slices"
	"strings"

	"rlsweep/sweep/internal/bayes"
	"rlsweep/sweep/internal/plan"
)

// cube is the [plan.Space] of an arm.
type cube struct {
	x           *expansion
	arm         *arm
	dimensions  []plan.Dimension
	dimensionOf map[*axis]int // only those that some config uses
}

// Thaw gives a plan that was read from JSON its spaces back, by reading its grid again.
func Thaw(p *plan.Plan, catalog plan.Catalog) error {
	if !p.Adaptive() {
		return nil
	}
	x, _, err := expandText(p.Search.Source, catalog, maxJobs)
	if err == nil {
		p.Search.Arms = x.Search.Arms
	}
	return err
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
		s := &cube{x: x, arm: a, dimensionOf: map[*axis]int{}}
		sample, used := s.probe()
		s.number(used)
		key := x.armKey(a, sample, x.Search.Batch, slices.Sorted(maps.Keys(used)), rules)
		x.Search.Arms = append(x.Search.Arms, plan.Arm{Name: a.name, Key: key, Drawn: sample, Dimensions: s.dimensions, Space: s})
	}
}

// probe returns some configs, which depend on no other arm's keys, and the axes that they use, by signature.
func (s *cube) probe() (sample [][]int, used map[string]*axis) {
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
func (s *cube) number(used map[string]*axis) {
	sorted := slices.Sorted(maps.Keys(used))
	for _, signature := range sorted {
		s.dimensions = append(s.dimensions, newDimension(used[signature]))
	}
	for _, c := range slices.Concat(s.arm.cells...) {
		for _, a := range c.free() {
			if d, found := slices.BinarySearch(sorted, a.signature()); found {
				s.dimensionOf[a] = d
			}
		}
	}
	if variants := s.arm.cells[0]; len(variants) > 1 {
		s.dimensions = append(s.dimensions, variantChoice(variants))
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

func (s *cube) Locate(point []float64) (found bayes.Config, onTasks []plan.Config, ok bool) {
	found.Point = slices.Repeat([]float64{bayes.Idle}, len(s.dimensions))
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
