package pooled

import (
	"context"
	"math"
	"slices"

	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

const (
	// Residuals are clipped at this many times their median size, so that a few
	// episode ends do not drown what the actions did.
	clipMedians = 10
	// medianSample is about how many residuals the median is taken of.
	medianSample = 500
	// backfits is how often the actions' weights are fitted around their mean.
	backfits = 4
)

// advantageFit regresses the value's residuals on the state, for each action.
type advantageFit struct {
	weights linalg.Matrix[float64] // a row for each action
	ridges  []ridge

	sums    linalg.Matrix[float64]
	targets []float64
	mean    []float64
	pull    linalg.Matrix[float64]
}

// fit shrinks each action's function towards the actions' mean θ̄, not towards
// zero, so an action that was seldom tried somewhere counts there as an average one:
//
//	(ΦₐᵀΦₐ + reg·P)θₐ = Φₐᵀy + reg·P·θ̄
//
// A few rounds from θ̄ = 0 settle it as far as the policy needs, at m² flops each
// where the joint system would take several m³.
func (f *advantageFit) fit(ctx context.Context, role kernel.Settings, d *design, points []point, residuals []float64) error {
	actions, m := len(d.grams), d.features.Cols
	f.ridges, f.mean = resize(f.ridges, actions), resize(f.mean, m)
	reshape(&f.sums, actions, m)
	reshape(&f.weights, actions, m)
	reshape(&f.pull, 1, m)
	limit := f.clipLimit(points, residuals)
	for action, gram := range d.grams {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f.ridges[action].factor(d, role, gram); err != nil {
			return err
		}
		f.targets = f.targets[:0]
		for i := range points {
			if points[i].action == action {
				f.targets = append(f.targets, max(-limit, min(limit, residuals[i])))
			}
		}
		d.projectAction(f.sums.View(action, 0, 1, m), points, action, linalg.RowVector(f.targets))
	}
	clear(f.mean)
	for range backfits {
		linalg.Apply(f.pull, d.penalty, nil, linalg.RowVector(f.mean))
		clear(f.mean)
		f.weights.CopyFrom(f.sums)
		for action := range actions {
			own := f.weights.Row(action)
			linalg.Axpy(own, role.Reg, f.pull.Data)
			f.ridges[action].solve(own)
			linalg.Axpy(f.mean, 1/float64(actions), own)
		}
	}
	return nil
}

func (f *advantageFit) clipLimit(points []point, residuals []float64) float64 {
	sizes := f.targets[:0]
	for i := 0; i < len(points); i += len(points)/medianSample + 1 {
		if size := math.Abs(residuals[i]); size > 0 {
			sizes = append(sizes, size)
		}
	}
	f.targets = sizes
	if len(sizes) == 0 {
		return math.Inf(1)
	}
	slices.Sort(sizes)
	return clipMedians * sizes[len(sizes)/2]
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
