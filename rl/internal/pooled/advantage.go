package pooled

import (
	"context"
	"math"
	"slices"

	"rlsweep/rl/internal/linalg"
)

// medianSample is about how many residuals the median is taken of.
const medianSample = 500

// advantageFit regresses the value's residuals on the state, for each action.
type advantageFit struct {
	weights linalg.Matrix[float64] // a row for each action

	ridge   ridge
	targets []float64
	shared  []float64
	pull    linalg.Matrix[float64]
}

// fit first finds the weights θ̄ that all actions share, with the critic's system,
// and then shrinks each action's weights towards them:
//
//	(ΦₐᵀΦₐ + reg·P)θₐ = Φₐᵀy + reg·P·θ̄
//
// So an action that was seldom tried somewhere counts there as the usual one does.
func (f *advantageFit) fit(ctx context.Context, s *settings, d *design, pooled *ridge, points []point, residuals []float64) error {
	actions, m := len(d.grams), d.features.Cols
	reshape(&f.weights, actions, m)
	reshape(&f.pull, 1, m)
	f.shared = resize(f.shared, m)
	clear(f.shared)
	// A few episode ends would otherwise drown what the actions did.
	role, limit := s.advantage, s.residualClip*f.medianSize(residuals)
	for action := range actions {
		f.targets = f.targets[:0]
		for i := range points {
			if points[i].action == action {
				f.targets = append(f.targets, max(-limit, min(limit, residuals[i])))
			}
		}
		d.projectAction(f.weights.View(action, 0, 1, m), points, action, linalg.RowVector(f.targets))
		linalg.Axpy(f.shared, 1, f.weights.Row(action))
	}
	pooled.solve(f.shared)
	linalg.Apply(f.pull, d.penalty, nil, linalg.RowVector(f.shared))
	for action, gram := range d.grams {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f.ridge.factor(d, role, gram); err != nil {
			return err
		}
		linalg.Axpy(f.weights.Row(action), role.Reg, f.pull.Data)
		f.ridge.solve(f.weights.Row(action))
	}
	return nil
}

// medianSize is the median size of the residuals that are not zero.
func (f *advantageFit) medianSize(residuals []float64) float64 {
	sizes := f.targets[:0]
	for i := 0; i < len(residuals); i += len(residuals)/medianSample + 1 {
		if size := math.Abs(residuals[i]); size > 0 {
			sizes = append(sizes, size)
		}
	}
	f.targets = sizes
	if len(sizes) == 0 {
		return 0
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2]
}

// centre subtracts from each column its mean, and clears those of points that are not steps.
func centre(advantages linalg.Matrix[float64], points []point) {
	for i := range points {
		mean := 0.0
		for at := i; at < len(advantages.Data); at += advantages.Stride {
			mean += advantages.Data[at] / float64(advantages.Rows)
		}
		for at := i; at < len(advantages.Data); at += advantages.Stride {
			if advantages.Data[at] -= mean; !points[i].isStep() {
				advantages.Data[at] = 0
			}
		}
	}
}
