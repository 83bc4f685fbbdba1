package physics

import "testing"

// The values are NumPy's, for integers(-9999, 9999) and uniform(-1, 1) in turn.
// That order shows that the spare half of a draw outlives a uniform.
func TestStreamsAreNumPys(t *testing.T) {
	for seed, want := range map[uint64][]float64{
		0:          {7011, -0.4604265724722594, 2738, -0.9180529521276106, -8495, 0.6265404784005448},
		42:         {-8215, -0.12224312049589536, 5478, 0.7171958398227649, -8281, -0.8116453042247009},
		1<<32 + 5:  {-7354, -0.058554633623813857, 5483, 0.39176068868422975, 6967, 0.07587385820943804},
		1<<63 + 11: {858, 0.6153499104235547, -6602, -0.47259413677507855, -4697, -0.5583475000247478},
	} {
		g := newNumpyGenerator(seed)
		for i := 0; i < len(want); i += 2 {
			if n, x := g.Integer(-9999, 9999), g.Uniform(-1, 1); float64(n) != want[i] || x != want[i+1] {
				t.Errorf("seed %d, draw %d: got %d and %v, want %v", seed, i, n, x, want[i:i+2])
			}
		}
	}
}

// Without redrawing, half of this range's results would be multiples of 3.
func TestIntegersAreUnbiased(t *testing.T) {
	g, multiples := newNumpyGenerator(1), 0
	for range 3000 {
		if g.Integer(0, 3<<30)%3 == 0 {
			multiples++
		}
	}
	if multiples < 900 || multiples > 1100 {
		t.Errorf("%d of 3000 are multiples of 3, want about 1000", multiples)
	}
}
