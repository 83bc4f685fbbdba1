package grid

import (
	"maps"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/results/rank"
	"rlsweep/sweep/internal/plan"
)

func (r *reader) readAblations(n *node) layer {
	if n.empty() || n.kind == mapping && len(n.fields) == 0 {
		r.faults.add(n.at, "ablate", "names no key; give each its other values, like ablate: {reg: [0.1, 1], optimism: 0}")
	}
	l := r.readLayer("ablate", n)
	l.entries = slices.DeleteFunc(l.entries, func(e *entry) bool {
		switch e.reached = true; {
		case e.key == plan.Env || rank.DefinesTask(e.key):
			r.faults.add(e.at, e.key, "changes the task, so its scores cannot be compared with the base's; give it a list under params, for an ablation on each task")
		case e.size() == 0:
			r.faults.add(e.at, e.key, "the range has no n; add how many values it has, like n: 3")
		default:
			return false
		}
		return true
	})
	return l
}

// ablate adds the configs that differ in one key from the base, which lies at the space's present point.
func (x *expansion) ablate(s *space, base plan.Config) {
	for _, e := range x.ablations.entries {
		if own := s.entries[e.key]; own != nil && own.size() > 1 {
			x.faults.add(e.at, e.key, "is ablated, so the base must have one value of it; keep one at %v", own.at)
			continue
		}
		for i := range e.size() {
			v, given := e.value(i), maps.Clone(s.given)
			given[e.key] = v.Value
			res := x.resolver.Resolve(given)
			if !x.inspectAside(s, &res, []*entry{e}, v.at) || !slices.ContainsFunc(res.Values, func(v param.Value) bool { return v.Key == e.key }) {
				continue
			}
			config := x.resolver.Config(&res)
			if config.ID == base.ID {
				x.noteNoChange(e, v, &config, &base)
				continue
			}
			x.checkAblated(s, e, v, &res)
			config.Label = rank.Printable(base.Label + " " + e.key + "=" + strings.Join(v.Texts, ","))
			config.Base, config.Given = base.ID, slices.Sorted(maps.Keys(given))
			x.addConfig(s, &res, config)
		}
	}
}

// checkAblated tells of a change that gives a config of its own, but may not reach what is trained.
func (x *expansion) checkAblated(s *space, e *entry, v value, res *plan.Resolution) {
	if res.Trainer != nil {
		if s.entries[e.key] == nil && handedOn(e.key) && res.Trainer.Placeholders().Omit(e.key, res.Request) { // checkReach has the base's keys
			x.warnings.add(e.at, e.key, "is ablated, but the command has no placeholder for it, so "+viaStdin, e.key)
		}
		return
	}
	var r reach
	if x.tryChanging(s, e.key, []plan.Value{v.Value}, &r); len(r.pinned) > 0 {
		x.faults.add(e.at, e.key, "changes nothing, since it only gives the default of %s, which the grid sets; remove those, or ablate them in its place", strings.Join(r.pinned, ", "))
	}
}

func (x *expansion) noteNoChange(e *entry, v value, config, base *plan.Config) {
	params, _ := param.ParseObject(config.Params) // they are of our own writing
	if _, stored := params.Get(e.key); !stored || slices.Contains(base.Unhashed, e.key) {
		x.faults.add(e.at, e.key, "does not change what is trained, so there is nothing to ablate; set it under params")
	} else {
		x.warnings.add(v.at, e.key, "%s is the base's own value, and gives no further config", strings.Join(v.Texts, ","))
	}
}

// inspectAside is inspect for a point off the space's axes, where the given entries lie over it. Its faults are reported at one place.
func (x *expansion) inspectAside(s *space, res *plan.Resolution, over []*entry, at position) bool {
	for _, v := range res.Values {
		if i := slices.IndexFunc(over, func(e *entry) bool { return e.key == v.Key }); i >= 0 {
			over[i].used = true
		} else if e := s.entries[v.Key]; e != nil {
			e.used = true
		}
	}
	if x.excluded(s, res) {
		return false
	}
	for _, fault := range res.Faults {
		x.faulty[fault.Key] = true
		x.faults.add(at, fault.Key, "%s", fault.Message)
	}
	if res.Cost().Bytes > maxJobBytes {
		x.faults.add(at, "", "a job would need more than %d GiB of memory, the limit; use smaller sizes", maxJobBytes>>30)
	}
	return len(res.Faults) == 0
}
