package pooled

import (
	"fmt"
	"math"

	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

// actor is the preferences h(s,a).
type actor struct {
	policy *kernel.Model // nil until the first round
	ridge  ridge         // factored once a round

	atPoints linalg.Matrix[float64] // actions × points
	change   linalg.Matrix[float64]
	column   []float64
}

// update makes h ← momentum·h + step·D/rms(D), for a direction D given at the points.
// Scaling D frees the step from the rewards' units.
func (a *actor) update(s *settings, d *design, direction linalg.Matrix[float64]) error {
	size := math.Sqrt(linalg.Dot(direction.Data, direction.Data) / float64(len(direction.Data)))
	if math.IsNaN(size) || math.IsInf(size, 0) {
		return fmt.Errorf("%w: the advantages are not finite; try a larger reg", rl.ErrDiverged)
	}
	a.fit(d, direction)
	weights := a.policy.Weights.Data
	linalg.Scale(weights, s.momentum, weights)
	linalg.Axpy(weights, s.step/(size+1e-9), a.change.Data)
	return nil
}

// fit sets a.change to the weights that solve (ΦᵀΦ + reg·P)θ = Φᵀy.
func (a *actor) fit(d *design, targets linalg.Matrix[float64]) {
	d.project(&a.change, targets)
	a.ridge.solveRows(a.change)
}

// toSoftmaxGradient turns advantages into π(a)·(A(a) − ΣπA).
func (a *actor) toSoftmaxGradient(d *design, advantages linalg.Matrix[float64]) {
	d.apply(&a.atPoints, a.policy.Weights)
	a.column = resize(a.column, advantages.Rows)
	for i := range advantages.Cols {
		for action := range a.column {
			a.column[action] = a.atPoints.Row(action)[i]
		}
		discrete.Softmax(a.column)
		expected := 0.0
		for action, chance := range a.column {
			expected += float64(chance * advantages.Row(action)[i])
		}
		for action, chance := range a.column {
			row := advantages.Row(action)
			row[i] = chance * (row[i] - expected)
		}
	}
}

// remember notes h at the stored steps, before the landmarks change.
func (a *actor) remember(d *design, r *replay) {
	if a.policy == nil {
		return
	}
	reshape(&a.atPoints, a.policy.Weights.Rows, len(r.points))
	clear(a.atPoints.Data)
	for i := range r.points {
		if p := &r.points[i]; p.isStep() {
			features := d.featuresOf(p, r.state(i))
			for action := range a.atPoints.Rows {
				a.atPoints.Row(action)[i] = linalg.Dot(features, a.policy.Weights.Row(action))
			}
		}
	}
}

// restore fits what remember noted, on the new landmarks.
func (a *actor) restore(d *design, actions int) {
	weights := linalg.New[float64](actions, d.basis.Size())
	if a.policy != nil {
		a.fit(d, a.atPoints)
		weights.CopyFrom(a.change)
	}
	a.policy = kernel.NewModel(d.basis, weights)
}
