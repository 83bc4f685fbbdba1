package grid

import (
	"maps"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/trainer"
)

func (r *reader) readStarts(n *node) (starts []layer) {
	if n == nil || n.empty() {
		return nil
	}
	for _, item := range n.asList() {
		start := r.readLayer("search.start", item)
		for _, e := range start.entries {
			if e.reached = true; e.size() != 1 {
				r.faults.add(e.at, e.key, "a start is one config, so give it one value; for several, write start: [{%s: 1}, {%[1]s: 2}]", e.key)
			}
		}
		starts = append(starts, start)
	}
	return starts
}

// starts returns the configs that an arm tries first: those that the grid names for it, or else
// the defaults of each built-in agent in it. sample is one of its configs on its first task.
func (s *cube) starts(sample *plan.Config) (starts []plan.Start) {
	settings, met := s.defaults(), map[string]bool{}
	if s.x.search.has("start") {
		settings = nil
	}
	for _, start := range s.x.search.starts {
		if setting, ok := s.settingFor(start, sample); ok {
			settings = append(settings, setting)
		}
	}
	for _, setting := range settings {
		if placed, err := s.Build(setting); err == nil && !met[placed.ID] { // defaults may be excluded
			starts, met[placed.ID] = append(starts, placed.Start), true
		}
	}
	return starts
}

func (s *cube) defaults() (settings []plan.Setting) {
	met := map[string]bool{trainer.Name: true}
	for variant, c := range s.arm.cells[0] {
		c.pin()
		agents := []value{{Value: c.given[plan.Agent]}}
		if slices.Contains(c.freeKeys(), plan.Agent) {
			agents = c.entries[plan.Agent].values
		}
		for _, agent := range agents {
			if name := strings.ToLower(strings.Join(agent.Texts, "")); !met[name] {
				met[name] = true
				settings = append(settings, settingOf(variant, param.Object{param.TextMember(plan.Agent, name)}, []string{plan.Agent}))
			}
		}
	}
	return settings
}

// settingFor reports false for a start that is meant for another arm, or has a fault.
func (s *cube) settingFor(start layer, sample *plan.Config) (plan.Setting, bool) {
	x, values := s.x, map[string]plan.Value{}
	for _, e := range start.entries {
		values[e.key] = e.value(0).Value
	}
	agrees := func(c cell, keys []string) bool {
		c.pin()
		return !slices.ContainsFunc(keys, func(key string) bool {
			own, has := c.given[key]
			return has && !slices.Contains(c.freeKeys(), key) && values[key].Texts != nil && !slices.EqualFunc(own.Texts, values[key].Texts, sameText)
		})
	}
	variants, keys := s.arm.cells[0], slices.Sorted(maps.Keys(values))
	variant := slices.IndexFunc(variants, func(c cell) bool { return agrees(c, keys) })
	if variant < 0 {
		variant = slices.IndexFunc(variants, func(c cell) bool { return agrees(c, x.search.each) })
	}
	if variant < 0 {
		return plan.Setting{}, false
	}
	c := variants[variant]
	c.approach(nil)
	res := x.resolver.Resolve(c.withDefaults(values))
	if !x.inspectAside(c.space, &res, start.entries, start.at) {
		if len(res.Faults) == 0 {
			x.faults.add(start.at, "search.start", "is left out by exclude; remove one of the two")
		}
		return plan.Setting{}, false
	}
	config := s.config(&res, nil)
	for _, e := range start.entries {
		switch {
		case x.words.freeForm(e.key) && c.entries[e.key] == nil:
			x.faults.add(e.at, e.key, "the grid sets no such key; %sa start gives values to the grid's keys", words.Suggest(e.key, c.keys))
		case slices.Contains(x.search.across, e.key):
			x.faults.add(e.at, e.key, "is in across, so a start runs on all its values; remove it here")
		case x.catalog.Task(&config)[e.key] != x.catalog.Task(sample)[e.key]:
			x.faults.add(e.at, e.key, "gives the start another task than the search's, so their scores cannot be compared; remove it here")
		}
	}
	params, _ := param.ParseObject(config.Params) // they are of our own writing
	setting := settingOf(variant, params, keys)
	if placed, err := s.Build(setting); err == nil && placed.Outside {
		x.warnings.add(start.at, "search.start", "lies outside the lists and ranges, so it runs for comparison, and cannot be the pick; widen them to let it")
	}
	x.startsUsed[start.at] = true
	return setting, true
}

func (x *expansion) checkStartsUsed() {
	for _, start := range x.search.starts {
		if len(x.faults) == 0 && !x.startsUsed[start.at] {
			x.faults.add(start.at, "search.start", "is for none of the searches; give %s a value that the grid has", strings.Join(x.search.each, " and "))
		}
	}
}
