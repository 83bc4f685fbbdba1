// Package machine is kernel regression made for predicting at many points at once, as
// imagined rollouts must.
//
// A [Basis] turns a point into features: a Cauchy kernel 1/(1 + distance²) at each
// landmark, and a few polynomial terms. The squared distances from many points to all
// landmarks are one matrix product, and the kernel is one division, so a [Machine] runs
// at close to the speed of the product.
//
// To fit a machine, take [Basis.Design] at the points, solve for weights with [Ridge],
// [Evidence.Regress] or [Logistic], and pass them to [Basis.Machine]. The design's
// features are whitened, so that the prior on every weight is a unit normal and float32
// is enough for its Gram matrix. [Machine.Metric] then tells the next basis in which
// directions the kernel should be narrow.
package machine

import "rlsweep/rl/internal/linalg"

// Matrix holds points, targets and predictions with a column for each point, so that
// vector instructions run across points. Only a design has a row for each point.
type Matrix = linalg.Matrix[float32]

// Lanes is how many points are worked on at a time. Their features stay near the
// processor, and an odd number of cache lines to a row spreads them over the cache.
const Lanes = 80

// Unlimited leaves an output as it is.
var Unlimited = linalg.Clamp(-1e30, 1e30)

// New returns a matrix of zeros.
func New(rows, cols int) Matrix { return linalg.New[float32](rows, cols) }

// Machine is a function with several outputs, each a weighted sum of a basis's features.
// It is for one goroutine.
type Machine struct {
	*Basis
	Weights Matrix        // a row for each output
	Limits  []linalg.Ramp // for each output
}

// Machine returns the function that has these weights on the design's features.
func (b *Basis) Machine(weights Matrix) *Machine {
	m := &Machine{Basis: b, Weights: New(weights.Rows, b.Size())}
	landmarks := b.Landmarks.Rows
	m.Weights.CopyFrom(weights)
	linalg.Mul(m.Weights.View(0, 0, weights.Rows, landmarks), 1,
		weights.View(0, 0, weights.Rows, landmarks), linalg.Plain, b.whitening, linalg.Transposed, 0)
	for range weights.Rows {
		m.Limits = append(m.Limits, Unlimited)
	}
	return m
}

// Shift adds a constant to an output.
func (m *Machine) Shift(output int, by float32) { m.Weights.Row(output)[m.Landmarks.Rows] += by }

// Predict sets out to the outputs at the points.
func (m *Machine) Predict(out, points Matrix) {
	for first := 0; first < points.Cols; first += Lanes {
		count := min(Lanes, points.Cols-first)
		features := m.features(points.View(0, first, points.Rows, count))
		linalg.Mul(out.View(0, first, out.Rows, count), 1, m.Weights, linalg.Plain, features, linalg.Plain, 0)
	}
	for i := range m.Limits {
		m.Limits[i].Apply(out.Row(i), out.Row(i))
	}
}

// At returns the outputs at the points.
func (m *Machine) At(points Matrix) Matrix {
	out := New(m.Weights.Rows, points.Cols)
	m.Predict(out, points)
	return out
}
