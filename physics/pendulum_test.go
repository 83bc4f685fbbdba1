package physics

import (
	"math"
	"slices"
	"testing"
)

// nearRail is where MuJoCo's iterative solver, good to 1e-6, may have acted.
func nearRail(observation []float64) bool { return math.Abs(observation[0]) > 0.99*pendulumRail }

func TestPendulumReplaysMuJoCo(t *testing.T) {
	replay(t, "InvertedPendulum-v5", 100, func(r *recording, step int) float64 {
		if step > 50 || slices.ContainsFunc(r.Observations[:step+1], nearRail) {
			return 1e-6
		}
		return 1e-12
	})
}

func TestEachPendulumStepIsMuJoCos(t *testing.T) {
	atRail := 0
	for index, r := range readRecordings(t, "InvertedPendulum-v5") {
		for i, action := range r.Actions {
			p := pendulum{state: pendulumState(r.Observations[i])}
			reward, terminated := p.advance(action)
			tolerance := 2e-15
			if slices.ContainsFunc(r.Observations[i:i+2], nearRail) {
				tolerance = 1e-6
				atRail++
			}
			off := distance(p.state[:], r.Observations[i+1])
			if off > tolerance || reward != r.Rewards[i] || terminated != (r.Terminated && i == len(r.Actions)-1) {
				t.Errorf("recording %d, step %d: off by %g, reward %v, terminated %v", index, i+1, off, reward, terminated)
			}
		}
	}
	if atRail == 0 {
		t.Error("no recording reaches the rail's end")
	}
}

func TestOnlyTheOlderPendulumPaysForTheFall(t *testing.T) {
	for name, want := range map[string]float64{"InvertedPendulum-v5": 0, "InvertedPendulum-v2": 1} {
		outcomes := fall(t, open(t, name, nil), 1)
		if last := outcomes[len(outcomes)-1]; last.Reward != want {
			t.Errorf("%s pays %v, want %v", name, last.Reward, want)
		}
	}
}
