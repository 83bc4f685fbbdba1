package agents

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"rlsweep/param"
	"rlsweep/rl"
)

// alternatives lists other values that a parameter might take. Some may be out
// of its range.
func alternatives(v param.Value, described []param.Info) []string {
	var others []any
	switch value := v.Value.(type) {
	case float64:
		others = []any{value / 2, value * 2, 1e-4, 0.5, 100.0}
	case int:
		others = []any{value / 2, value + 1, 5}
	case bool:
		others = []any{!value}
	case []float64:
		others = []any{slices.Repeat([]float64{0.25}, len(value))}
	case string:
		info := described[slices.IndexFunc(described, func(i param.Info) bool { return i.Key == v.Key })]
		for choice := range strings.SplitSeq(info.Allowed, ", ") {
			others = append(others, choice)
		}
		others = append(others, value+"x4")
	}
	var texts []string
	for _, other := range others {
		if !reflect.DeepEqual(other, v.Value) {
			texts = append(texts, param.Format(other))
		}
	}
	return texts
}

// outcome is what a run gave, but for the figures that merely echo a setting.
func outcome(result rl.Result) (numbers []float64) {
	numbers = returns(result.Episodes)
	for _, a := range result.Parameters {
		if len(a.Values) > 1 {
			numbers = append(numbers, a.Values...)
		}
	}
	return numbers
}

// An agent may balance perfectly whatever a parameter is, so a parameter that
// changes nothing in one environment is tried in the next.
func TestEachActiveParameterChangesTheOutcome(t *testing.T) {
	forEachSubject(t, func(t *testing.T, s subject) {
		described, matters := s.describe(), map[string]bool{}
		for _, base := range s.shortRuns(t, cartPole, pendulum, lander) {
			usual := sync.OnceValue(func() []float64 { return outcome(base.result(t)) })
			for _, v := range base.Values {
				matters[v.Key] = matters[v.Key] || slices.ContainsFunc(alternatives(v, described), func(other string) bool {
					run, ok := s.with(small).with(values{v.Key: other}).in(base.Env.Spec().Name)
					return ok && !slices.Equal(outcome(run.result(t)), usual())
				})
			}
		}
		for key, changed := range matters {
			if !changed {
				t.Errorf("no other value of %s changes the outcome", key)
			}
		}
	})
}

func TestEachDescribedParameterIsActiveInSomeForm(t *testing.T) {
	for _, definition := range Builtin() {
		agent, active := subject{Definition: definition}, map[string]bool{}
		for _, form := range agent.forms() {
			for _, run := range form.shortRuns(t, cartPole, pendulum) {
				for _, v := range run.Values {
					active[v.Key] = true
				}
			}
		}
		for _, info := range agent.describe() {
			if !active[info.Key] {
				t.Errorf("no form of %s makes %s active, so its effect goes untested", agent.Name, info.Key)
			}
		}
	}
}

// extremes lists values at the ends of what a parameter's type can hold. Huge
// whole numbers are left to the estimate of memory, which refuses them.
func extremes(v param.Value) []string {
	switch v.Value.(type) {
	case float64:
		return []string{"-20", "0", "1e-300", "1", "1e300"}
	case int:
		return []string{"0", "1"}
	}
	return nil
}

func TestExtremeValuesGiveAResultOrDivergence(t *testing.T) {
	forEachSubject(t, func(t *testing.T, s subject) {
		for _, base := range s.shortRuns(t, cartPole, pendulum) {
			for _, v := range base.Values {
				for _, extreme := range extremes(v) {
					run, ok := s.with(small).with(values{v.Key: extreme}).in(base.Env.Spec().Name)
					if !ok {
						continue
					}
					run.Episodes, run.MaxSteps, run.EvalEpisodes = 12, 12, 1
					if _, err := run.Run(t.Context()); err != nil && !errors.Is(err, rl.ErrDiverged) {
						t.Errorf("%s: %s gives %v", v.Key, extreme, err)
					}
				}
			}
		}
	})
}
