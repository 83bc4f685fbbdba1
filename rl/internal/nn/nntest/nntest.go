// Package nntest holds what the tests of networks and their agents share.
package nntest

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
)

// Session sets an agent in a built-in environment. Its settings are written as
// "key=value key=value", where a later value beats an earlier.
func Session(t testing.TB, agent rl.Definition, env, settings string) rl.Session {
	t.Helper()
	envs := physics.Builtin()
	s := rl.Session{
		Env:   envs[slices.IndexFunc(envs, func(d physics.Definition) bool { return d.Name == env })].Settings(),
		Agent: agent.Settings(),
	}
	param.Resolve(nil, s.Env.Declare)
	given := map[string][]string{}
	for _, setting := range strings.Fields(settings) {
		key, value, _ := strings.Cut(setting, "=")
		given[key] = []string{value}
	}
	resolved := param.Resolve(given, func(p *param.Set) { s.Agent.Declare(p, s.Env.Spec()) })
	for _, value := range resolved.Values {
		delete(given, value.Key)
	}
	if len(resolved.Faults) > 0 || len(given) > 0 {
		t.Fatalf("faults %v, idle keys %v", resolved.Faults, given)
	}
	return s
}

// Run trains for so many steps.
func Run(t testing.TB, s rl.Session, steps int) rl.Result {
	t.Helper()
	s.TotalSteps = steps
	result, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// MeanReturn averages the episodes' returns.
func MeanReturn(episodes []rl.Episode) float64 {
	sum := 0.0
	for _, e := range episodes {
		sum += e.Return
	}
	return sum / float64(len(episodes))
}

// CheckEveryKeyMatters checks that each change to the base settings gives other
// trained weights, and that the changes cover all of the agent's keys.
func CheckEveryKeyMatters(t *testing.T, agent rl.Definition, env, base, changes string) {
	t.Helper()
	train := func(change string) []rl.Array {
		return Run(t, Session(t, agent, env, base+" "+change), 300).Parameters
	}
	usual := train("")
	if !reflect.DeepEqual(train(""), usual) {
		t.Fatal("equal settings gave different weights")
	}
	for _, change := range strings.Fields(changes) {
		if reflect.DeepEqual(train(change), usual) {
			t.Errorf("%s changes nothing", change)
		}
	}
	for _, info := range param.Describe(func(p *param.Set) { agent.Settings().Declare(p, physics.Spec{}) }) {
		if !strings.Contains(" "+changes, " "+info.Key+"=") {
			t.Errorf("no change to %s was tried", info.Key)
		}
	}
}

// CheckGradient compares a gradient with central differences of the loss, which
// reads values.
func CheckGradient(t *testing.T, values, gradient []float32, loss func() float64) {
	t.Helper()
	const step = 1e-3
	gradient = slices.Clone(gradient)
	largest := float64(max(slices.Max(gradient), -slices.Min(gradient)))
	if largest < 1e-2 {
		t.Fatalf("a gradient of at most %g is too small to check", largest)
	}
	for i, value := range values {
		values[i] = value + step
		above := loss()
		values[i] = value - step
		below := loss()
		values[i] = value
		if want := (above - below) / (2 * step); !(math.Abs(float64(gradient[i])-want) <= 5e-3*largest) {
			t.Errorf("element %d of the gradient is %v, and its finite difference %v", i, gradient[i], want)
		}
	}
}

// Report times a benchmark's jobs of so many steps, the environment included.
func Report(b *testing.B, s rl.Session, steps int) {
	b.Helper()
	taken := 0
	for b.Loop() {
		for _, e := range Run(b, s, steps).Episodes {
			taken += e.Steps
		}
	}
	b.ReportMetric(float64(taken)/b.Elapsed().Seconds(), "steps/s")
}
