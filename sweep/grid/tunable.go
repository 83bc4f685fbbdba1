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
	if p.Search == nil {
		return nil
	}
	x, _, err := expandText(p.Search.Source, catalog, maxJobs)
	if err == nil {
		x.Code = p.Code
	}
	for i := 0; err == nil && i < len(p.Search.Arms); i++ {
		p.Search.Arms[i].Space = x.Search.Arms[i].Space
	}
	return err
}

// openSpaces finds each arm's dimensions, and adds a sample of its configs to the plan.
func (x *expansion) openSpaces(arms []*arm) {
	tasks := len(x.Search.Tasks)
	x.Search.Batch = max(1, x.search.batch/tasks)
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
		x.addArm(s, key, sample)
	}
}

func (x *expansion) addArm(s *cube, key string, drawn [][]int) {
	arm := plan.Arm{Name: s.arm.name, Key: key, Drawn: drawn, Dimensions: s.dimensions, Space: s}
	if len(x.faults) == 0 && len(drawn) > 0 {
		arm.Starts, arm.Reach = s.starts(&x.Configs[drawn[0][0]]), s.reach()
	}
	x.Search.Arms = append(x.Search.Arms, arm)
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
	variant := 0
	if variants := len(s.arm.cells[0]); variants > 1 {
		variant = min(variants-1, int(point[len(point)-1]*float64(variants)))
	}
	fraction := func(a *axis) float64 {
		if d, used := s.dimensionOf[a]; used {
			return max(0, point[d])
		}
		return 0
	}
	return s.visit(variant, func(c cell) { c.put(fraction) }, func(a *axis) float64 { return a.coordinate(fraction(a)) })
}

// visit returns the config that move takes a variant to on each task. coordinate says where an axis then lies.
func (s *cube) visit(variant int, move func(cell), coordinate func(*axis) float64) (found bayes.Config, onTasks []plan.Config, ok bool) {
	found.Point = slices.Repeat([]float64{bayes.Idle}, len(s.dimensions))
	if variants := len(s.arm.cells[0]); variants > 1 && len(found.Point) > 0 {
		found.Point[len(found.Point)-1] = middleOf(variant, variants)
	}
	for _, cells := range s.arm.cells {
		c := cells[variant]
		move(c)
		res := s.x.resolver.Resolve(c.given)
		if !s.x.mayRun(c.space, &res) {
			return found, nil, false
		}
		for _, a := range c.searched(&res) {
			if d, used := s.dimensionOf[a]; used {
				found.Point[d] = coordinate(a)
			}
		}
		onTasks = append(onTasks, s.config(&res, c.keys))
	}
	found.ID = trialID(onTasks)
	return found, onTasks, true
}

func (x *expansion) mayRun(s *space, res *plan.Resolution) bool {
	return !x.excluded(s, res) && len(res.Faults) == 0 && res.Cost().Bytes <= maxJobBytes
}

// config is the one place where a search makes a config that is not among its plan's.
func (s *cube) config(res *plan.Resolution, given []string) plan.Config {
	config := s.x.Stamp(s.x.resolver.Config(res))
	config.Varying, config.Given = s.x.Varying, given
	return config
}

func trialID(onTasks []plan.Config) string {
	var ids []string
	for _, config := range onTasks {
		ids = append(ids, config.ID)
	}
	return strings.Join(ids, " ")
}

// coordinate is where the value lies that the axis has at a fraction.
func (a *axis) coordinate(fraction float64) float64 {
	if span := a.entries[0].span; a.size == 0 {
		return span.fractionOf(span.short(max(0, fraction)))
	}
	return middleOf(a.index, a.size)
}

func middleOf(index, count int) float64 { return (float64(index) + 0.5) / float64(count) }
