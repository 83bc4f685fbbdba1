//go:build interop

package remote

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"rlsweep/physics"
)

func openCounting(t *testing.T, third string, maxSteps int) *lane {
	t.Helper()
	env, err := open(t, Define("gym:counting:Counting-v0"), map[string][]string{"third": {third}}, maxSteps)
	must(t, err)
	_, err = env.Reset(1)
	must(t, err)
	return env.(*lane)
}

// holdWithin puts each step of counting.py at a distance of 5 from the one before.
func holdWithin(steps int, radius float64) physics.Hold {
	return physics.Hold{Steps: steps, Radius: radius, Metric: []float64{3, 9, 4, 9}}
}

func TestInteropAHoldTakesOnlyTheStepsThatArePromised(t *testing.T) {
	t.Chdir("testdata")
	for _, test := range []struct {
		third    string
		maxSteps int
		hold     physics.Hold
		want     int
	}{
		{"nothing", 0, holdWithin(5, 99), 5},
		{"nothing", 0, holdWithin(1000, 1e9), mostHeldSteps},
		{"nothing", 0, holdWithin(5, 10.1), 3},
		{"nothing", 0, holdWithin(5, 10), 2}, // too near to tell
		{"nothing", 0, holdWithin(5, 0), 1},
		{"nothing", 2, holdWithin(5, 99), 2},
		{"ends", 0, holdWithin(5, 99), 3},
		{"masks", 0, holdWithin(5, 99), 3},
	} {
		env := openCounting(t, test.third, test.maxSteps)
		step := func() string {
			outcome, err := env.Step([]float64{0})
			return fmt.Sprint(outcome, err, env.Mask())
		}
		env.Anticipate(test.hold)
		held := []string{step()}
		for len(env.held.ahead) > 0 {
			held = append(held, step())
		}
		if len(held) != test.want {
			t.Errorf("%+v took %d steps", test, len(held))
		}
		_, err := env.Reset(1)
		must(t, err)
		for i, got := range held {
			if want := step(); got != want {
				t.Errorf("%+v: step %d gave %s when held, and %s alone", test, i, got, want)
			}
		}
	}
}

func TestInteropEachHoldGoesByItsOwnMetric(t *testing.T) {
	t.Chdir("testdata")
	env := openCounting(t, "nothing", 0)
	for _, weight := range []float64{1, 1, 5, 0} {
		env.Anticipate(physics.Hold{Steps: 2, Radius: 2, Metric: []float64{weight, 0, 0, 0}})
		_, err := env.Step([]float64{0})
		must(t, err)
		if held := len(env.held.ahead) > 0; held != (weight < 2) {
			t.Errorf("at a distance of %v, the action was held: %v", weight, held)
		}
		_, err = env.Reset(1)
		must(t, err)
	}
}

func TestInteropAHeldStepFailsInItsTurn(t *testing.T) {
	t.Chdir("testdata")
	for third, want := range map[string]string{"raises": "refused step: ValueError: at the third", "diverges": "not finite"} {
		env := openCounting(t, third, 0)
		env.Anticipate(holdWithin(5, 99))
		for range 2 {
			_, err := env.Step([]float64{0})
			must(t, err)
		}
		if _, err := env.Step([]float64{0}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the third step gave %v, want %q", err, want)
		}
	}
}

func TestInteropOnlyAResetMayCutAHoldShort(t *testing.T) {
	t.Chdir("testdata")
	env := openCounting(t, "raises", 0)
	env.Anticipate(holdWithin(5, 99))
	_, err := env.Step([]float64{0})
	must(t, err)
	if _, err := env.Step([]float64{1}); !errors.Is(err, errBrokenHold) {
		t.Errorf("another action gave %v", err)
	}
	_, err = env.Reset(2)
	must(t, err)
	if outcome, err := env.Step([]float64{1}); err != nil || outcome.Observation[0] != 1 {
		t.Errorf("the next episode began with %v, %v", outcome, err)
	}
}
