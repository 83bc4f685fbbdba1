//go:build interop

package remote

import (
	"slices"
	"strings"
	"testing"

	"rlsweep/physics"
)

func TestInteropGymnasiumsLanderPlaysAsTheBuiltInOne(t *testing.T) {
	for name, maxSteps := range map[string]int{"LunarLander-v3": 2000, "LunarLanderContinuous-v3": 0} {
		given := map[string][]string{"gravity": {"-6"}, "enable_wind": {"true"}}
		want, err := open(t, builtin(name), given, maxSteps)
		must(t, err)
		got, err := open(t, Define("GYM:"+strings.ToLower(name)), given, maxSteps)
		must(t, err)
		requireSameEpisodes(t, got, physics.Limit(want, maxSteps))
	}
}

func TestInteropPrintsAndReadsLeaveTheProtocolAlone(t *testing.T) {
	t.Chdir("testdata")
	env, err := open(t, Define("gym:noisy:Noisy-v0"), map[string][]string{"size": {"3"}}, 0)
	must(t, err)
	_, err = env.Reset(0)
	must(t, err)
	outcome, err := env.Step([]float64{0})
	must(t, err)
	if !slices.Equal(outcome.Observation, []float64{0, 1, 0}) || outcome.Reward != -1 {
		t.Errorf("got %+v, want state 1 as one-hot and the space's first action, -1, as reward", outcome)
	}
	if _, err := env.Step([]float64{1}); err == nil || !strings.Contains(err.Error(), "ZeroDivisionError") || !strings.Contains(err.Error(), "noisy.py") {
		t.Errorf("an exception gave %v, want its name and traceback", err)
	}
}

func TestInteropGymnasiumsRefusalsReachTheUser(t *testing.T) {
	if _, err := open(t, Define("gym:Acrobat-v1"), nil, 0); err == nil || !strings.Contains(err.Error(), "Acrobot") {
		t.Errorf("a misspelt name gave %v, want the right one", err)
	}
	if _, err := open(t, Define("gym:Acrobot-v1"), map[string][]string{"colour": {"red"}}, 0); err == nil || !strings.Contains(err.Error(), "colour") {
		t.Errorf("an unknown option gave %v, want its name", err)
	}
}
