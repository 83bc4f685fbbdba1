package machine

import (
	"slices"

	"rlsweep/rl/internal/linalg"
)

const (
	// An input that spreads less than this counts as constant.
	leastSpread = 1e-6
	// An input's spread is at least its range over this, so that a flag that is seldom
	// set does not put its points far from all others.
	widestRange = 25
	warpKnots   = 8
	// Knots are kept this far apart, in standard deviations, where many points are equal.
	leastKnotGap = 0.03
)

// standardiser returns the ramp that gives the values mean 0 and variance 1, and levels
// off a margin beyond their range.
func standardiser(values []float32, margin float32) linalg.Ramp {
	low, high := slices.Min(values), slices.Max(values)
	mean, deviation := Moments(values)
	deviation = max(deviation, (high-low)/widestRange)
	if deviation < leastSpread {
		return linalg.Ramp{Low: low, High: high}
	}
	room := float32(margin * (high - low))
	return linalg.Ramp{Low: low - room, High: high + room, Slope: 1 / deviation, Offset: -mean / deviation}
}

// Standardised returns the points with mean 0 and variance 1 in each row.
func Standardised(points Matrix) Matrix {
	out := New(points.Rows, points.Cols)
	for i := range points.Rows {
		ramp := standardiser(points.Row(i), 0)
		ramp.Apply(out.Row(i), points.Row(i))
	}
	return out
}

func (b *Basis) standardised(points Matrix) Matrix {
	out := New(points.Rows, points.Cols)
	for i := range b.Inputs {
		b.Inputs[i].Apply(out.Row(i), points.Row(i))
	}
	return out
}

// warp is a rising function of one input, as a sum of ramps. It goes half way to the
// input's rank, which gives the kernel detail where the points crowd.
type warp []linalg.Ramp

func newWarp(values []float32) warp {
	sorted := slices.Sorted(slices.Values(values))
	knot := func(k int) float32 {
		return sorted[(2*k+1)*len(sorted)/(2*warpKnots)] + float32(leastKnotGap*float32(k-warpKnots/2))
	}
	w := warp{Unlimited}
	w[0].Slope = 0.5
	for k := range warpKnots - 1 {
		low, high := knot(k), knot(k+1)
		slope := 1.6 / (warpKnots * (high - low))
		w = append(w, linalg.Ramp{Low: low, High: high, Slope: slope, Offset: -slope * (low + high) / 2})
	}
	return w
}

// warped returns the warps of standardised inputs. They last until the next call.
func (b *Basis) warped(inputs Matrix) Matrix {
	b.scratch.warped.Resize(inputs.Rows+1, inputs.Cols)
	out := b.scratch.warped
	piece := out.Row(inputs.Rows)
	for i, w := range b.warps {
		input, sum := inputs.Row(i), out.Row(i)
		clear(sum)
		for k := range w {
			w[k].Apply(piece, input)
			linalg.Axpy(sum, 1, piece)
		}
	}
	return out.View(0, 0, inputs.Rows, inputs.Cols)
}
