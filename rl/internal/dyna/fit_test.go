package dyna

import (
	"math"
	"testing"

	"rlsweep/rl/internal/dyna/internal/machine"
)

func TestAnActorKeepsWhatItHasLearnedUnderAnyRidge(t *testing.T) {
	rng := newRand()
	states := machine.New(1, 200)
	for j := range states.Data {
		states.Data[j] = 6 * rng.Float32()
	}
	targets := func() matrix {
		out := machine.New(2, states.Cols)
		for j, x := range states.Data {
			out.Row(valueOutput)[j], out.Row(1)[j] = 100+x, float32(math.Sin(float64(x)))
		}
		return out
	}
	newFit := func() actorFit {
		basis, err := machine.NewBasis(machine.Form{Landmarks: 20, Width: actorWidth}, states, matrix{}, rng)
		if err != nil {
			t.Fatal(err)
		}
		return actorFit{basis, machine.New(2, basis.Size())}
	}
	learned, err := newFit().update(states, targets(), imitationReg)
	if err != nil {
		t.Fatal(err)
	}
	for _, reg := range []float64{0.01, 1, 1e6} {
		fit := newFit()
		if err := fit.imitate(learned, states); err != nil {
			t.Fatal(err)
		}
		actor, err := fit.update(states, targets(), reg)
		if err != nil {
			t.Fatal(err)
		}
		got := actor.At(states)
		for j, want := range targets().Data {
			if !(math.Abs(float64(got.Data[j]-want)) < 0.05) {
				t.Fatalf("with a ridge of %v, an output is %v, want %v", reg, got.Data[j], want)
			}
		}
	}
}
