package linalg

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestElementwiseRoutinesFollowTheirFormulas(t *testing.T) {
	ramp := Ramp{Low: -0.5, High: 0.25, Slope: -3, Offset: 0.1}
	for name, routine := range map[string]struct {
		run  func(y, a, b []float32)
		want func(a, b float64) float64
	}{
		"Multiply": {Multiply, func(a, b float64) float64 { return a * b }},
		"Invert": {
			func(y, a, _ []float32) { copy(y, a); Invert(y) },
			func(a, _ float64) float64 { return 1 / a },
		},
		"Ramp": {
			func(y, a, _ []float32) { ramp.Apply(y, a) },
			func(a, _ float64) float64 { return 0.1 - 3*max(-0.5, min(a, 0.25)) },
		},
		"Sigmoid": {
			func(y, a, _ []float32) { Scale(y, 32, a); Sigmoid(y) },
			func(a, _ float64) float64 { return 1 / (1 + math.Exp(-32*a)) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryPath(t, func(r *rand.Rand) (all []float32) {
				for _, n := range edges[1:] {
					y, a, b := newFenced[float32](r, 1, n), newFenced[float32](r, 1, n), newFenced[float32](r, 1, n)
					routine.run(y.Row(0), a.Row(0), b.Row(0))
					for i, got := range y.values(t) {
						want := routine.want(float64(a.Row(0)[i]), float64(b.Row(0)[i]))
						checkNear(t, name, float64(got), want, 2e-7*max(1, math.Abs(want)))
						all = append(all, got)
					}
				}
				return all
			})
		})
	}
}

// A clamp that hid a NaN would hide a divergence.
func TestARampKeepsNaN(t *testing.T) {
	onEveryPath(t, func(*rand.Rand) []float32 {
		x, clamp := make([]float32, 19), Clamp(-1, 1)
		for i := range x {
			x[i] = float32(math.NaN())
		}
		clamp.Apply(x, x)
		for i, y := range x {
			if !math.IsNaN(float64(y)) {
				t.Fatalf("set %d: element %d is %v", inUse, i, y)
			}
		}
		return x
	})
}
