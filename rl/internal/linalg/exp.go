package linalg

import (
	"math"

	"rlsweep/rl/internal/linalg/internal/series"
)

func expSeries[T Float]() *series.Exp {
	if sizeOf[T]() == 4 {
		return &series.Single
	}
	return &series.Double
}

// expParts returns a power of two and a small excess with exp(x) = power·(1 + excess).
func expParts[T Float](x T) (power, excess T) {
	c := expSeries[T]()
	rounded := fma(x, math.Log2E, T(c.Rounder))
	n := rounded - T(c.Rounder)
	r := fma(n, T(-c.Ln2Low), fma(n, T(-c.Ln2High), x))
	sum := T(c.Taylor[0])
	for _, coefficient := range c.Taylor[1:] {
		sum = fma(sum, r, T(coefficient))
	}
	if sizeOf[T]() == 4 {
		return T(math.Float32frombits(math.Float32bits(float32(rounded)) << c.Mantissa)), sum * r
	}
	return T(math.Float64frombits(math.Float64bits(float64(rounded)) << c.Mantissa)), sum * r
}

// decay returns exp(−x) for x from 0 to the series' limit.
func decay[T Float](x T) T {
	power, excess := expParts(-x)
	return fma(excess, power, power)
}
