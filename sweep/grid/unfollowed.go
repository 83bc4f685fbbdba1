package grid

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"rlsweep/sweep/internal/plan"
)

// reach is what a key was seen to do where it was changed.
type reach struct {
	matters bool     // it changed some config's settings
	pinned  []string // keys that would have followed it where it changed nothing
}

// checkUnfollowed refuses a swept key that only gives defaults to keys which the
// grid sets too. Its configs would have ids of their own, and the same results.
// A sample of the grid's points is tried, which keeps a large grid quick.
func (x *expansion) checkUnfollowed() {
	const probes = 128
	random, reaches := rand.New(rand.NewPCG(0, 0)), map[*entry]*reach{}
	others := x.alternatives()
	for i := range probes {
		s := x.spaces[i*len(x.spaces)/probes]
		s.scatter(random)
		for key, e := range s.entries {
			varied := x.varying[key] && (e.size() != 1 || !slices.Contains(x.params.entries, e))
			if len(others[key]) == 0 || !varied && !slices.Contains(x.overrides.entries, e) {
				continue
			}
			if reaches[e] == nil {
				reaches[e] = &reach{}
			}
			x.tryChanging(s, key, others[key], reaches[e])
		}
	}
	for e, r := range reaches {
		if len(r.pinned) == 0 || x.setTogether(e, r.pinned) {
			continue
		}
		notes, where := x.warnings, ""
		if r.matters {
			where = " in some configs"
		} else if x.varying[e.key] && !x.zipped(e.key) {
			notes = x.faults
		}
		notes.add(e.at, e.key, "changes nothing%s, since it only gives the default of %s, which the grid sets; remove those, or vary them in its place",
			where, strings.Join(r.pinned, ", "))
	}
}

// alternatives gives values that the grid has for each of the agents' keys.
func (x *expansion) alternatives() map[string][]plan.Value {
	const enough = 8
	values := map[string][]plan.Value{}
	for _, e := range x.allEntries() {
		if !x.words.knows(e.key) || e.key == plan.Agent || e.key == plan.Env {
			continue
		}
		var ends []plan.Value
		if e.span != nil {
			ends = []plan.Value{e.span.point(0, 1), e.span.point(1, 1)}
		} else {
			ends = []plan.Value{e.values[0].Value, e.values[len(e.values)-1].Value}
		}
		for _, v := range ends {
			if len(values[e.key]) < enough && !slices.ContainsFunc(values[e.key], func(w plan.Value) bool { return slices.Equal(v.Texts, w.Texts) }) {
				values[e.key] = append(values[e.key], v)
			}
		}
	}
	return values
}

// tryChanging gives key another value at the space's present point.
func (x *expansion) tryChanging(s *space, key string, values []plan.Value, r *reach) {
	i := slices.IndexFunc(values, func(v plan.Value) bool { return !slices.Equal(v.Texts, s.given[key].Texts) })
	if i < 0 || r.matters && len(r.pinned) > 0 {
		return
	}
	changed := maps.Clone(s.given)
	changed[key] = values[i]
	before, after := x.resolver.Resolve(s.given), x.resolver.Resolve(changed)
	if !reflect.DeepEqual(before.Setup, after.Setup) {
		r.matters = true
		return
	}
	if len(r.pinned) > 0 {
		return
	}
	for _, pinned := range slices.Sorted(maps.Keys(s.given)) {
		freed := maps.Clone(s.given)
		if delete(freed, pinned); x.words.knows(pinned) && slices.Contains(x.resolver.Followers(freed, key, values[i]), pinned) {
			r.pinned = append(r.pinned, pinned)
		}
	}
}

// setTogether reports whether a key has one value, beside those of its followers,
// as where a variant spells out a whole config.
func (x *expansion) setTogether(e *entry, followers []string) bool {
	return e.size() == 1 && slices.ContainsFunc(append([]layer{x.params, x.overrides}, x.variants...), func(l layer) bool {
		return slices.Contains(l.entries, e) && slices.ContainsFunc(l.entries, func(f *entry) bool { return slices.Contains(followers, f.key) })
	})
}

func (x *expansion) zipped(key string) bool {
	return slices.ContainsFunc(slices.Concat(x.zips...), func(name *node) bool { return name.text == key })
}
