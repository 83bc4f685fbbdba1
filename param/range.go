package param

import (
	"fmt"
	"math"
)

// Range is an interval of allowed numbers.
type Range struct {
	low, high         float64
	openLow, openHigh bool
	extra             float64
	hasExtra          bool
}

// Between allows low ≤ x ≤ high.
func Between(low, high float64) Range { return Range{low: low, high: high} }

// Inside allows low < x < high.
func Inside(low, high float64) Range {
	return Range{low: low, high: high, openLow: true, openHigh: true}
}

// AtLeast allows x ≥ low.
func AtLeast(low float64) Range { return Between(low, math.Inf(1)) }

// Above allows x > low.
func Above(low float64) Range { return Inside(low, math.Inf(1)) }

// or also allows x. A default may lie outside its range, to mean "off", and must
// read back from a job's stored parameters.
func (r Range) or(x float64) Range {
	r.extra, r.hasExtra = x, true
	return r
}

func (r Range) contains(x float64) bool {
	return r.hasExtra && x == r.extra || (x > r.low || x == r.low && !r.openLow) && (x < r.high || x == r.high && !r.openHigh)
}

// String puts the range in words.
func (r Range) String() string {
	switch unbounded := math.IsInf(r.high, 1); {
	case unbounded && math.IsInf(r.low, -1):
		return "any number"
	case unbounded && r.openLow:
		return fmt.Sprintf("above %g", r.low)
	case unbounded:
		return fmt.Sprintf("at least %g", r.low)
	case r.openLow:
		return fmt.Sprintf("above %g and below %g", r.low, r.high)
	default:
		return fmt.Sprintf("from %g to %g", r.low, r.high)
	}
}
