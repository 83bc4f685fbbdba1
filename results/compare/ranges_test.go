package compare

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"rlsweep/param"
	"rlsweep/physics"
)

func TestBuiltInRangesGoFromRandomPlayToSolved(t *testing.T) {
	for _, definition := range physics.Builtin() {
		s, ok := standards[definition.Name]
		if !ok {
			t.Errorf("%s has no range", definition.Name)
			continue
		}
		settings := definition.Settings()
		defaults := param.Resolve(nil, settings.Declare).Values
		spec := settings.Spec()
		if spec.Threshold != nil && *spec.Threshold != s.solved {
			t.Errorf("%s is solved at %v, not %v", definition.Name, *spec.Threshold, s.solved)
		}
		want := limit(spec.MaxSteps)
		for _, option := range defaults {
			want["env."+option.Key] = fmt.Sprint(option.Value)
		}
		if !maps.Equal(s.settings, want) {
			t.Errorf("%s has %v, but its range is for %v", definition.Name, want, s.settings)
		}
		returns := playAtRandom(t, settings, 150)
		mean, deviation := stat.MeanStdDev(returns, nil)
		if room := 4*stat.StdErr(deviation, float64(len(returns))) + 0.003*(s.solved-s.random); math.Abs(mean-s.random) > room {
			t.Errorf("random play earns %v ± %v on %s, not %v", mean, room, definition.Name, s.random)
		}
	}
}

func playAtRandom(t *testing.T, settings physics.Settings, episodes int) (returns []float64) {
	opened, err := settings.Open(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	env, spec, random := physics.Limit(opened, 0), settings.Spec(), rand.New(rand.NewPCG(1, 2))
	action := make([]float64, spec.ActionSize())
	for seed := range int64(episodes) {
		var outcome physics.Outcome
		var sum float64
		for _, err = env.Reset(seed); err == nil && !outcome.Terminated && !outcome.Truncated; sum += outcome.Reward {
			for i := range spec.Low {
				action[i] = spec.Low[i] + random.Float64()*(spec.High[i]-spec.Low[i])
			}
			if spec.Actions > 0 {
				action[0] = float64(random.IntN(spec.Actions))
			}
			outcome, err = env.Step(action)
		}
		if err != nil {
			t.Fatal(err)
		}
		returns = append(returns, sum)
	}
	return returns
}
