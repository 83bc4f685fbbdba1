package physics

import (
	"testing"
)

func TestLimitReplacesTheEnvironmentsOwn(t *testing.T) {
	balance := pilot(func(o []float64, _ *numpyGenerator) float64 {
		if 0.1*o[0]+0.3*o[1]+3*o[2]+o[3] > 0 {
			return 1
		}
		return 0
	})
	for limit, want := range map[int]int{0: 500, 10: 10, 1200: 1200} {
		env := Limit(open(t, "CartPole-v1", nil), limit)
		for seed := range int64(2) {
			if _, steps := balance.play(t, env, seed); steps != want || env.Spec().MaxSteps != want {
				t.Errorf("limit %d: the episode took %d steps of %d, want %d", limit, steps, env.Spec().MaxSteps, want)
			}
		}
	}
}
