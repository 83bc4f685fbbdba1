package physics

import (
	"math"
	"slices"
	"testing"
)

func TestLanderReplaysGymnasiumExactly(t *testing.T) {
	replay(t, "LunarLander-v3", math.MaxInt, func(*recording, int) float64 { return 0 })
}

// pilot picks a discrete action.
type pilot func(observation []float64, random *numpyGenerator) float64

func pilots() map[string]pilot {
	return map[string]pilot{
		"random":    func(_ []float64, random *numpyGenerator) float64 { return float64(random.Integer(0, 4)) },
		"noop":      func([]float64, *numpyGenerator) float64 { return 0 },
		"heuristic": weighted([]float64{0.5, 1, 0.4, 0.55, 0.5, 1, 0.5, 0.5, 0, 0.5, 0.05, 0.05}),
		"half":      weighted(slices.Repeat([]float64{0.5}, 12)),
	}
}

func weighted(w []float64) pilot {
	return func(o []float64, _ *numpyGenerator) float64 {
		lean := max(-w[2], min(mul(o[0], w[0])+mul(o[2], w[1]), w[2]))
		turn := mul(lean-o[4], w[4]) - mul(o[5], w[5])
		lift := mul(mul(w[3], math.Abs(o[0]))-o[1], w[6]) - mul(o[3], w[7])
		if o[6] != 0 || o[7] != 0 {
			turn, lift = w[8], -o[3]*w[9]
		}
		switch {
		case lift > math.Abs(turn) && lift > w[10]:
			return 2
		case turn < -w[11]:
			return 3
		case turn > w[11]:
			return 1
		}
		return 0
	}
}

func (p pilot) play(t testing.TB, env Env, seed int64) (total float64, steps int) {
	random, action := newNumpyGenerator(uint64(seed)+1_000_000), make([]float64, 1)
	observation, err := env.Reset(seed)
	for outcome := (Outcome{Observation: observation}); err == nil && !outcome.Terminated && !outcome.Truncated; steps++ {
		action[0] = p(outcome.Observation, &random)
		outcome, err = env.Step(action)
		total += outcome.Reward
	}
	must(t, err)
	return total, steps
}

func TestLanderGivesPilotsTheirGymnasiumReturns(t *testing.T) {
	type results struct {
		Policy  string
		Returns []float64
		Lengths []int
	}
	env := Limit(open(t, "LunarLander-v3", nil), 0)
	for _, want := range readLines[results](t, "closed-loop") {
		pilot := pilots()[want.Policy]
		for seed := range want.Returns {
			total, steps := pilot.play(t, env, int64(seed))
			if math.Abs(total-want.Returns[seed]) > 1e-9 || steps != want.Lengths[seed] {
				t.Errorf("%s, seed %d: %v in %d steps, want %v in %d", want.Policy, seed, total, steps, want.Returns[seed], want.Lengths[seed])
			}
		}
	}
}

// BenchmarkLander plays whole episodes, from seed 0 up.
func BenchmarkLander(b *testing.B) {
	for _, name := range []string{"random", "heuristic"} {
		b.Run(name, func(b *testing.B) {
			env, pilot := Limit(open(b, "LunarLander-v3", nil), 0), pilots()[name]
			steps := 0
			for seed := int64(0); b.Loop(); seed++ {
				_, length := pilot.play(b, env, seed)
				steps += length
			}
			b.ReportMetric(float64(steps), "steps")
			b.ReportMetric(float64(steps)/b.Elapsed().Seconds(), "steps/s")
		})
	}
}
