package grid

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/trainer"
)

// checkAll finds the faults that show only once the whole grid has been seen.
func (x *expansion) checkAll() {
	x.checkIdle()
	x.checkZipNames()
	for _, s := range x.spaces {
		for _, a := range s.axes {
			x.checkRepeats(a)
		}
	}
	x.checkRules()
	if len(x.faults) == 0 {
		x.checkUnfollowed()
		x.checkScoring()
		x.checkSearch()
	}
	if len(x.faults) == 0 && x.halving != nil {
		x.settleHalving()
	}
}

func (g *grid) allEntries() []*entry {
	entries := slices.Concat(g.params.entries, g.overrides.entries, g.ablations.entries)
	layers := g.variants
	if g.search != nil {
		layers = slices.Concat(layers, g.search.starts)
	}
	for _, l := range layers {
		entries = append(entries, l.entries...)
	}
	return entries
}

// checkIdle refuses a key that no config uses.
func (x *expansion) checkIdle() {
	entries := x.allEntries()
	used := map[string]bool{}
	for _, e := range entries {
		used[e.key] = used[e.key] || e.used
	}
	onlyTrainers := x.first[plan.Agent] == trainer.Name && !x.varying[plan.Agent]
	told := map[string]bool{} // a generated grid may have one slip in thousands of variants
	for _, e := range entries {
		unknown := !x.words.knows(e.key) && !x.words.freeForm(e.key)
		if e.used || told[e.key] || !unknown && (!e.reached || x.words.mayBeIdleThrough(e.key, x.faulty)) {
			continue
		}
		parent := e.key[:max(0, strings.LastIndex(e.key, "."))]
		switch told[e.key] = true; {
		case x.nesting[parent] != "":
			x.faults.add(e.at, parent, "takes no such nested keys; %s", x.nesting[parent])
		case onlyTrainers && mayBeAnArgument(e.key) && (unknown || !used[e.key] && !x.overridesBearOn(e.key)):
			x.faults.add(e.at, e.key, "is not a parameter of your own trainer; %sto pass it on, write args.%s", words.Suggest(e.key, slices.Sorted(maps.Keys(x.first))), e.key)
		case unknown:
			x.faults.add(e.at, e.key, "%s%s", x.words.whyUnknown(e.key), x.words.whyCounterpartIdle(e.key, x.first))
		case used[e.key] || e.at.line > 0 && x.overridesBearOn(e.key):
			x.warnings.add(e.at, e.key, "has no effect here; %s", x.words.whenActive(e.key))
		default:
			x.faults.add(e.at, e.key, "no config of this grid uses it; %s", x.words.whyIdle(e.key, slices.Sorted(maps.Keys(x.first))))
		}
	}
}

// overridesBearOn reports whether --set may be why a key of the file has no
// effect, which is then no fault of the file's.
func (x *expansion) overridesBearOn(key string) bool {
	return slices.ContainsFunc(x.overrides.entries, func(e *entry) bool {
		// An environment and its options decide the kind of action, and so an agent's keys.
		ofTask := e.key == plan.Agent || e.key == plan.Env || strings.HasPrefix(e.key, plan.EnvPrefix)
		return ofTask || x.words.mayBeIdleThrough(key, map[string]bool{e.key: true})
	})
}

func (x *expansion) checkZipNames() {
	var keys []string
	for _, e := range x.allEntries() {
		keys = append(keys, e.key)
	}
	for _, group := range x.zips {
		for _, name := range group {
			if !slices.Contains(keys, name.text) {
				x.faults.add(name.at, "zip", "the grid sets no %q; %szip names keys that have lists of values", name.text, words.Suggest(name.text, keys))
			}
		}
	}
}

// checkRepeats refuses a value, or a combination of zipped values, that an axis has twice.
func (x *expansion) checkRepeats(a *axis) {
	lead := a.entries[0]
	if a.zipped && len(a.entries) == 1 {
		return
	}
	met := map[string]bool{}
	for _, i := range slices.Sorted(maps.Keys(lead.resolved)) {
		var forms, typed []string
		for _, e := range a.entries {
			texts := e.value(i).Texts
			form, ok := e.resolved[i]
			if !ok {
				form = canonical(texts)
			}
			forms, typed = append(forms, form), append(typed, strings.Join(texts, " "))
		}
		form := strings.Join(forms, ",")
		if met[form] {
			hint := ""
			if !x.words.takes(lead.key, param.Sizes) {
				hint = lead.commaHint(i)
			}
			x.faults.add(lead.value(i).at, lead.key, "has %s twice; %s%s", strings.Join(typed, " with "), x.repeatRemedy(a), hint)
		}
		met[form] = true
	}
}

func (x *expansion) repeatRemedy(a *axis) string {
	e := a.entries[0]
	if e.span != nil {
		return "widen the range, or lower its n"
	}
	var texts []string
	for _, v := range e.values {
		texts = append(texts, v.Texts...)
	}
	const remedy = "each item of a list is a separate config, so remove one"
	switch {
	case a.zipped:
		return remedy + " from each zipped list"
	case x.words.takes(e.key, param.Sizes):
		return remedy + "; for one network with these layers, write " + strings.Join(texts, "x")
	case x.words.freeForm(e.key):
		return remedy + "; for one value that is a list, write [[" + strings.Join(texts, ", ") + "]]"
	}
	return remedy
}

// checkSame refuses a config that comes twice with different trimmings, since
// its jobs have one set of files.
func (x *expansion) checkSame(s *space, old, config plan.Config) {
	switch {
	case old.Label != config.Label:
		x.faults.add(s.place(plan.Label), plan.Label, "%q and %q are the same config; keep one, or make them differ in a parameter that they use", old.Label, config.Label)
	case !reflect.DeepEqual(old, config) && differOnlyInPoints(old, config):
		x.warnings.add(s.at, "", "a config of %q comes twice, differing only as 1 does from 1.0, and only the first runs; write its numbers alike", config.Label)
	case !reflect.DeepEqual(old, config):
		x.faults.add(s.at, "", "a config of %q comes twice, differing only in evaluation, checkpoints, snapshots or a timeout, which do not change what is trained; give those one value", config.Label)
	}
}

// largestSize guesses which of the given keys makes a job too big.
func (s *space) largestSize(res *plan.Resolution) (key string) {
	var largest float64
	for _, v := range res.Values {
		size := 0.0
		for part := range strings.SplitSeq(param.Format(v.Value), "x") {
			n, _ := number(part)
			size = max(size, n)
		}
		if s.entries[v.Key] != nil && size > largest {
			key, largest = v.Key, size
		}
	}
	return key
}
