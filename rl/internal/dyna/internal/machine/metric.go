package machine

import (
	"rlsweep/rl/internal/linalg"
)

const (
	slopeSample = 5 * Lanes
	// slopeStep is the finite difference, in standard deviations.
	slopeStep = 0.05
)

// Metric returns a metric for the next basis that is narrow in the directions in which
// the outputs bend, and wide in the rest. With G the covariance of their gradients at the
// points, squared distances in d dimensions become
//
//	zᵀ·((1 − share)·I + share·d·G/tr G)·z
//
// The first outputs count, each times its gain. The metric is empty if they are linear.
func (m *Machine) Metric(points Matrix, gains []float32, share float64) Matrix {
	slopes, dims := m.slopes(Thin(points, slopeSample), gains), points.Rows
	covariance := New(dims, dims)
	linalg.Mul(covariance, 1, slopes, linalg.Plain, slopes, linalg.Transposed, 0)
	trace := sumOfSquares(slopes)
	blend := linalg.New[float64](dims, dims)
	for i := range dims {
		row := blend.Row(i)
		linalg.Widen(row, covariance.Row(i))
		linalg.Scale(row, share*float64(dims)/trace, row)
		row[i] += 1 - share
	}
	if trace < 1e-8 || !linalg.Cholesky(blend) {
		return Matrix{}
	}
	metric := New(dims, dims)
	for i := range dims {
		for j := i; j < dims; j++ {
			metric.Row(i)[j] = float32(blend.Row(i)[j])
		}
	}
	return metric
}

// slopes has a row for each input, with each output's slope at each point, less their mean.
func (m *Machine) slopes(points Matrix, gains []float32) Matrix {
	count := points.Cols
	slopes := New(points.Rows, len(gains)*count)
	for i, input := range m.Inputs {
		if input.Slope == 0 {
			continue
		}
		above, high := m.nudged(points, i, slopeStep/input.Slope)
		below, low := m.nudged(points, i, -slopeStep/input.Slope)
		for output, gain := range gains {
			row := slopes.Row(i)[output*count:][:count]
			for j := range row {
				row[j] = gain * (above.Row(output)[j] - below.Row(output)[j]) / (high[j] - low[j] + 1e-3)
			}
			mean, _ := Moments(row)
			for j := range row {
				row[j] -= mean
			}
		}
	}
	return slopes
}

// nudged moves one input. It returns the outputs there, and that input as the kernel sees it.
func (m *Machine) nudged(points Matrix, input int, by float32) (outputs Matrix, seen []float32) {
	moved := Join(points)
	for j := range moved.Row(input) {
		moved.Row(input)[j] += by
	}
	outputs, moved = m.At(moved), m.standardised(moved)
	if m.warps != nil {
		moved = Join(m.warped(moved))
	}
	return outputs, moved.Row(input)
}
