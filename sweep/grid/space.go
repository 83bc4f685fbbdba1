package grid

import (
	"maps"
	"slices"

	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
)

// zipGroup names keys that advance together.
type zipGroup []*node

func (r *reader) readZips(n *node) (groups []zipGroup) {
	items := r.items("zip", n, "[max_nystrom, capacity]")
	if len(items) > 0 && !slices.ContainsFunc(items, func(item *node) bool { return item.kind == list }) {
		items = []*node{n} // one group, without its outer brackets
	}
	zipped := map[string]bool{}
	for _, item := range items {
		if len(item.items) < 2 {
			r.faults.add(item.at, "zip", "a group names two or more keys, like zip: [[max_nystrom, capacity]]")
			continue
		}
		var group zipGroup
		for _, name := range item.items {
			if name.text == plan.EnvPrefix+"name" {
				name.text = plan.Env
			}
			if zipped[name.text] {
				r.faults.add(name.at, "zip", "names %s twice; put keys that advance together in one group", name.text)
				continue
			}
			zipped[name.text], group = true, append(group, name)
		}
		groups = append(groups, group)
	}
	return groups
}

// axis is one dimension of a space: a key, or a group of zipped keys.
type axis struct {
	entries []*entry
	zipped  bool
	size    int // 0 if continuous
	index   int
}

// space is one variant laid over params, and a point in it.
type space struct {
	at      position
	axes    []*axis
	axisOf  map[string]*axis
	entries map[string]*entry
	given   map[string]plan.Value
	keys    []string // of entries, sorted
}

func (g *grid) newSpace(r *reader, variant layer) *space {
	s := &space{at: variant.at, axisOf: map[string]*axis{}, entries: map[string]*entry{}, given: map[string]plan.Value{}}
	for _, l := range []layer{g.params, variant, g.overrides} {
		s.lay(l)
	}
	for _, group := range g.zips {
		s.zip(r, group, g.params)
	}
	s.keys = slices.Sorted(maps.Keys(s.entries))
	for _, key := range s.keys {
		e := s.entries[key]
		e.reached = true
		if e.size() == 0 && g.search == nil {
			r.faults.add(e.at, key, "the range has no n; add how many values it has, like n: 5, or sample it with a search section")
			e.span.n = 2
		}
		if s.axisOf[key] == nil {
			s.addAxis(&axis{entries: []*entry{e}, size: e.size()})
		}
	}
	return s
}

func (s *space) lay(l layer) {
	// Either way of setting a run's length replaces both in the layers below.
	if slices.ContainsFunc(l.entries, func(e *entry) bool { return e.key == plan.Episodes || e.key == plan.TotalSteps }) {
		delete(s.entries, plan.Episodes)
		delete(s.entries, plan.TotalSteps)
	}
	for _, e := range l.entries {
		s.entries[e.key] = e
	}
}

// zip joins a group's keys into one axis. A key that a variant or --set fixes
// at one value leaves the group.
func (s *space) zip(r *reader, group zipGroup, params layer) {
	a := &axis{zipped: true}
	for _, name := range group {
		e := s.entries[name.text]
		switch {
		case e == nil || !e.listed && !slices.Contains(params.entries, e):
		case e.size() == 0:
			r.faults.add(e.at, e.key, "is zipped, so its range needs an n")
		case len(a.entries) > 0 && e.size() != a.size:
			r.faults.add(name.at, "zip", "%s has %s but %s has %d; give them the same number", a.entries[0].key, words.Counted(a.size, "value"), e.key, e.size())
		default:
			a.entries, a.size = append(a.entries, e), e.size()
		}
	}
	if len(a.entries) > 0 {
		s.addAxis(a)
	}
}

func (s *space) addAxis(a *axis) {
	s.axes = append(s.axes, a)
	for _, e := range a.entries {
		s.axisOf[e.key] = a
	}
	s.moveTo(a, 0)
}

// move puts an axis at one of its values.
func (s *space) move(a *axis, index int) {
	a.index = index
	for _, e := range a.entries {
		s.given[e.key] = e.value(index).Value
	}
}

// moveTo puts an axis a fraction of the way along.
func (s *space) moveTo(a *axis, fraction float64) {
	if e := a.entries[0]; a.size == 0 {
		s.given[e.key] = e.span.point(fraction, 1)
		return
	}
	s.move(a, min(a.size-1, int(fraction*float64(a.size))))
}

// place says where the key's present value was written, or else where it could be.
func (s *space) place(key string) position {
	if e := s.entries[key]; e != nil {
		return e.value(s.axisOf[key].index).at
	}
	return s.at
}

// active returns the axes that a resolution depends on, in the order that it read them.
func (s *space) active(res *plan.Resolution) (axes []*axis) {
	for _, v := range res.Values {
		if a := s.axisOf[v.Key]; a != nil && a.size != 1 && !slices.Contains(axes, a) {
			axes = append(axes, a)
		}
	}
	return axes
}

// advance steps to the next config like an odometer whose wheels are only the
// active axes, so that idle keys multiply nothing. It returns false at the end.
func (s *space) advance(active []*axis) bool {
	for _, a := range slices.Backward(active) {
		if a.index+1 < a.size {
			s.move(a, a.index+1)
			return true
		}
		s.move(a, 0)
	}
	return false
}
