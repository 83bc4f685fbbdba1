package discrete

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"rlsweep/physics"
	"rlsweep/rl"
)

func frequencies(n int, draw func(*rand.Rand) int) []float64 {
	const draws = 20000
	rng, seen := rand.New(rand.NewPCG(1, 2)), make([]float64, n)
	for range draws {
		seen[draw(rng)] += 1.0 / draws
	}
	return seen
}

func TestArgmaxSharesTiesEvenly(t *testing.T) {
	values := []float64{1, 1, 3, 2, 3, 3}
	got := frequencies(len(values), func(rng *rand.Rand) int { return Argmax(values, rng) })
	if want := []float64{0, 0, 1. / 3, 0, 1. / 3, 1. / 3}; !floats.EqualApprox(got, want, 0.01) {
		t.Errorf("chosen %v, want %v", got, want)
	}
}

func TestSamplesFollowTheSoftmaxOfLargePreferences(t *testing.T) {
	p := []float64{1000, 1000 + math.Log(3), -1000}
	Softmax(p)
	want := []float64{0.25, 0.75, 0}
	if !floats.EqualApprox(p, want, 1e-12) {
		t.Errorf("probabilities %v, want %v", p, want)
	}
	if got := frequencies(len(p), func(rng *rand.Rand) int { return Sample(p, rng) }); !floats.EqualApprox(got, want, 0.01) {
		t.Errorf("sampled %v, want %v", got, want)
	}
}

func TestEntropyIgnoresImpossibleActions(t *testing.T) {
	if got := Entropy([]float64{0.5, 0, 0.5}); math.Abs(got-math.Ln2) > 1e-15 {
		t.Errorf("entropy %v, want log 2", got)
	}
}

func TestEpsilonShrinksToItsFloor(t *testing.T) {
	step := &rl.Step{Episode: 1, Taken: 3}
	for e, want := range map[Epsilon]float64{
		{Start: 0.8, Decay: 0.5}:                          0.4,
		{Start: 0.8, Decay: 0.5, PerStep: true}:           0.1,
		{Start: 0.8, Decay: 0.5, PerStep: true, End: 0.3}: 0.3,
	} {
		if got := e.At(step); got != want {
			t.Errorf("%+v gives %v, want %v", e, got, want)
		}
	}
}

func TestOnlyContinuousActionsAreRefused(t *testing.T) {
	if Check(physics.Spec{Low: []float64{-1}, High: []float64{1}}) == nil {
		t.Error("continuous actions were accepted")
	}
	if err := Check(physics.Spec{Actions: 2}); err != nil {
		t.Error(err)
	}
}
