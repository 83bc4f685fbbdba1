//go:build amd64 && !amd64.v3

package exact

import (
	"math"
	"math/rand/v2"
	"testing"
)

// In this build the standard library does not fuse either.
func TestFunctionsGiveTheStandardLibrarysBits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300_000 {
		x := math.Ldexp(r.NormFloat64(), r.IntN(26)-14)
		sin, cos := Sincos(x)
		if sin != math.Sin(x) || cos != math.Cos(x) || Tanh(x) != math.Tanh(x) {
			t.Fatalf("at %v: sin %v, cos %v, tanh %v", x, sin, cos, Tanh(x))
		}
		for _, size := range []float64{math.Abs(x), float64(r.IntN(400)) / float64(1+r.IntN(40))} {
			if Log1p(size) != math.Log1p(size) {
				t.Fatalf("Log1p(%v) = %v, want %v", size, Log1p(size), math.Log1p(size))
			}
		}
	}
}

func TestDrawsAreTheStandardLibrarys(t *testing.T) {
	ours, theirs := rand.New(rand.NewPCG(3, 4)), rand.New(rand.NewPCG(3, 4))
	for i := range 2_000_000 {
		if Normal(ours) != theirs.NormFloat64() || Exponential(ours) != theirs.ExpFloat64() {
			t.Fatalf("draw %d differs", i)
		}
	}
}
