package grid

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/sweep/internal/plan"
)

// This file goes from a config's values to its place in a search's space, where tunable.go goes the other way.

func (s *cube) Find(id string, params param.Object) (plan.Placed, bool) {
	exact := func(a *axis) float64 {
		if e := a.entries[0]; a.size == 0 {
			value, _ := params.Get(e.key)
			x, _ := value.Number()
			return e.span.fractionOf(x)
		}
		return middleOf(a.index, a.size)
	}
	for variant, first := range s.arm.cells[0] {
		found, onTasks, ok := s.visit(variant, func(c cell) { c.approach(params) }, exact)
		if ok && slices.ContainsFunc(onTasks, func(c plan.Config) bool { return c.ID == id }) {
			return plan.Placed{Start: plan.Start{Setting: settingOf(variant, params, first.freeKeys())}, Config: found, OnTasks: onTasks}, true
		}
	}
	return plan.Placed{}, false
}

// approach moves each free axis to the value that params have, if that is one of its own.
func (c cell) approach(params param.Object) {
	c.put(func(*axis) float64 { return 0 })
	for _, a := range c.free() {
		e := a.entries[0]
		value, _ := params.Get(e.key)
		if x, ok := value.Number(); a.size == 0 && ok && e.span.holds(x) {
			c.given[e.key] = plan.ValueOf(value.Value)
		}
		for i := range a.size {
			if !slices.ContainsFunc(a.entries, func(e *entry) bool { return e.contradicts(i, params) }) {
				c.move(a, i)
				break
			}
		}
	}
}

// contradicts reports whether params have the entry's key, with another value than its ith.
func (e *entry) contradicts(i int, params param.Object) bool {
	stored, ok := params.Get(e.key)
	var actual any
	return ok && json.Unmarshal(stored.Value, &actual) == nil && !means(e.value(i).Value, actual)
}

func (s *span) holds(x float64) bool {
	return min(s.from, s.to) <= x && x <= max(s.from, s.to) && s.rounded(x) == x
}

func (c cell) freeKeys() (keys []string) {
	for _, a := range c.free() {
		for _, e := range a.entries {
			keys = append(keys, e.key)
		}
	}
	return keys
}

func settingOf(variant int, params param.Object, keys []string) plan.Setting {
	setting := plan.Setting{Variant: variant, Values: map[string]json.RawMessage{}}
	for _, key := range keys {
		if value, ok := params.Get(key); ok {
			setting.Values[key] = value.Value
		}
	}
	return setting
}

func (s *cube) Build(setting plan.Setting) (plan.Placed, error) {
	if setting.Variant < 0 || setting.Variant >= len(s.arm.cells[0]) {
		return plan.Placed{}, errors.New("the grid has no such variant")
	}
	var params param.Object
	values := map[string]plan.Value{}
	for key, value := range setting.Values {
		params, values[key] = append(params, param.Member{Key: key, Value: value}), plan.ValueOf(value)
	}
	outside := plan.Placed{Start: plan.Start{Setting: setting, Outside: true}}
	for _, cells := range s.arm.cells {
		c := cells[setting.Variant]
		c.approach(params)
		given := c.withDefaults(values)
		res := s.x.resolver.Resolve(given)
		if !s.x.mayRun(c.space, &res) {
			return plan.Placed{}, errors.New("the grid excludes it, or it cannot run")
		}
		outside.OnTasks = append(outside.OnTasks, s.config(&res, slices.Sorted(maps.Keys(given))))
	}
	outside.ID = trialID(outside.OnTasks)
	params, err := param.ParseObject(outside.OnTasks[0].Params)
	if inside, ok := s.Find(outside.OnTasks[0].ID, params); ok && inside.ID == outside.ID {
		return inside, nil
	}
	return outside, err
}

// withDefaults returns the cell's keys with values laid over them, and without the others that are searched.
// Those that every grid has, such as the agent and the label, stay where they are.
func (c cell) withDefaults(values map[string]plan.Value) map[string]plan.Value {
	given := maps.Clone(c.given)
	for _, key := range c.freeKeys() {
		if !slices.ContainsFunc(commonParams(), func(info param.Info) bool { return info.Key == key }) {
			delete(given, key)
		}
	}
	maps.Copy(given, values)
	return given
}

var commonParams = sync.OnceValue(func() []param.Info { return plan.CommonTopic().Params })

// reach describes a space that is a plain box, for those who have no grid to ask. It is nil for any other.
func (s *cube) reach() map[string]results.Reach {
	if len(s.arm.cells[0]) > 1 || len(s.x.rules) > 0 || len(s.x.zips) > 0 {
		return nil
	}
	all := map[string]results.Reach{}
	for _, a := range s.arm.cells[0][0].free() {
		var reach results.Reach
		e := a.entries[0]
		if a.size == 0 {
			reach.Low, reach.High = min(e.span.from, e.span.to), max(e.span.from, e.span.to)
		}
		for i := range min(a.size, maxCells) {
			reach.Values = append(reach.Values, strings.Join(e.value(i).Texts, ","))
		}
		all[e.key] = reach
	}
	return all
}
