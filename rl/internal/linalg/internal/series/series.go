// Package series holds the constants that the Go twins and the assembly
// generator share, chiefly those of the exponential.
//
// exp(x) = 2ⁿ·exp(r), where n is x/ln 2 rounded and r = x − n·ln 2 is small
// enough for a short Taylor series.
package series

import "math"

// Exp describes the exponential at one precision.
type Exp struct {
	// Adding Rounder rounds to a whole number n, and leaves the exponent field
	// of 2ⁿ in the lowest bits, which a shift by Mantissa puts in place.
	Rounder  float64
	Mantissa int
	// Ln2High + Ln2Low is ln 2; the first has so few bits that n times it is exact.
	Ln2High, Ln2Low float64
	// Taylor is 1/k! from the highest degree down to k = 1.
	Taylor []float64
	// Limit bounds −x, which keeps results and their squares clear of subnormal
	// numbers: some processors take a hundred times longer over those.
	Limit float64
}

const ln2High = 355.0 / 512

// TanhLimit bounds 2x in tanh x, which float32 rounds to ±1 well before.
const TanhLimit = 20

// Negligible is where Adam's averages settle when a gradient stays zero. Left
// alone they would decay into subnormal numbers.
const Negligible = 1e-28

// Single and Double are accurate to about one unit in the last place.
var (
	Single = Exp{Rounder: 3<<22 + 127, Mantissa: 23, Ln2High: ln2High, Ln2Low: math.Ln2 - ln2High, Taylor: taylor(7), Limit: 40}
	Double = Exp{Rounder: 3<<51 + 1023, Mantissa: 52, Ln2High: ln2High, Ln2Low: math.Ln2 - ln2High, Taylor: taylor(13), Limit: 150}
)

func taylor(degree int) []float64 {
	coefficients, factorial := make([]float64, degree), 1.0
	for k := 1; k <= degree; k++ {
		factorial *= float64(k)
		coefficients[degree-k] = 1 / factorial
	}
	return coefficients
}
