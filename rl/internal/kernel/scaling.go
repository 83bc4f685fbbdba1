package kernel

import (
	"math"

	"rlsweep/rl/internal/linalg"
)

// Scaling maps an input x to (x − Centre)/Scale in each dimension or, if it has no Scale,
// to Projection·(x − Centre).
type Scaling struct {
	Centre, Scale []float64
	Projection    linalg.Matrix[float64]
}

const (
	// A dimension that spreads less than this counts as constant.
	leastSpread = 1e-6
	// A dimension's spread is at least its range over this, so that a flag that
	// is seldom set does not put its points far from all others.
	widestRange = 25
)

// Standardise returns the scaling that centres the rows of points, of which there
// must be one, and puts two of them about 1/bandwidth apart.
func Standardise(points linalg.Matrix[float64], bandwidth float64) Scaling {
	s := Scaling{Centre: make([]float64, points.Cols), Scale: make([]float64, points.Cols)}
	n, typicalDistance := float64(points.Rows), math.Sqrt(2*float64(points.Cols))
	for d := range points.Cols {
		// Sums about the first point keep a small spread around a large mean.
		origin := points.Data[d]
		var sum, squares, low, high float64
		for i := range points.Rows {
			x := points.Data[i*points.Stride+d] - origin
			sum, squares = sum+x, squares+float64(x*x)
			if x < low {
				low = x
			} else if x > high {
				high = x
			}
		}
		mean := sum / n
		spread := math.Sqrt(max(0, squares/n-float64(mean*mean)))
		if spread < leastSpread {
			spread = 1
		}
		s.Centre[d], s.Scale[d] = origin+mean, max(spread, (high-low)/widestRange)*bandwidth*typicalDistance
	}
	return s
}

// Apply writes the scaled x to z, and returns z.
func (s Scaling) Apply(z, x []float64) []float64 {
	for d := range s.Centre {
		z[d] = s.gap(d, x, s.Centre)
	}
	return z
}

// SquaredDistance is that between x and y, once scaled.
func (s Scaling) SquaredDistance(x, y []float64) (squared float64) {
	for d := range s.Centre {
		gap := s.gap(d, x, y)
		squared += float64(gap * gap)
	}
	return squared
}

// gap is coordinate d of x − y, once scaled.
func (s *Scaling) gap(d int, x, y []float64) (gap float64) {
	if s.Scale != nil {
		return (x[d] - y[d]) / s.Scale[d]
	}
	for j, weight := range s.Projection.Row(d) {
		gap += float64(weight * (x[j] - y[j]))
	}
	return gap
}
