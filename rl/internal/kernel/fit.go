package kernel

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"rlsweep/rl"
	"rlsweep/rl/internal/linalg"
)

// blockRows is how many rows of a design matrix exist at once.
const blockRows = 256

// NewBasis returns a basis for the rows of points, of which there must be one.
func (s Settings) NewBasis(points linalg.Matrix[float64], rng *rand.Rand) *Basis {
	return s.NewScaledBasis(Standardise(points, s.Bandwidth), points, rng)
}

// NewScaledBasis is NewBasis with a scaling of the caller's.
func (s Settings) NewScaledBasis(scaling Scaling, points linalg.Matrix[float64], rng *rand.Rand) *Basis {
	return NewBasis(s.Kind, s.Order, scaling, points, PickLandmarks(points, scaling, s.MaxNystrom, rng))
}

// Fitter fits models. The zero value is ready, and keeps its memory, three
// matrices of features × features, from one fit to the next.
type Fitter struct {
	block, gram, penalty linalg.Matrix[float64]
	ridge                Ridge
}

// Regress fits each row of targets to the rows of points, by
// (ΦᵀΦ + reg·P)θ = Φᵀy. When every point is a landmark that is exact kernel
// ridge regression.
func (f *Fitter) Regress(ctx context.Context, s Settings, points, targets linalg.Matrix[float64], rng *rand.Rand) (*Model, error) {
	basis := s.NewBasis(points, rng)
	return f.Solve(ctx, basis, s.Reg, targets, func(row []float64, i int) { basis.Features(row, points.Row(i)) })
}

// Solve minimises |Aθ − y|² + reg·θᵀPθ for each row y of targets, in n·m² + m³/3
// flops for n equations and m features. equation writes row i of A, and is called
// for each i in order. Weights that are not finite give [rl.ErrDiverged].
func (f *Fitter) Solve(ctx context.Context, basis *Basis, reg float64, targets linalg.Matrix[float64], equation func(row []float64, i int)) (*Model, error) {
	m, weights := basis.Size(), linalg.New[float64](targets.Rows, basis.Size())
	f.gram.Resize(m, m)
	clear(f.gram.Data)
	for start := 0; start < targets.Cols; start += blockRows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		f.block.Resize(min(blockRows, targets.Cols-start), m)
		for i := range f.block.Rows {
			equation(f.block.Row(i), start+i)
			for output := range targets.Rows {
				linalg.Axpy(weights.Row(output), targets.Row(output)[start+i], f.block.Row(i))
			}
		}
		linalg.Gram(f.gram, 1, f.block, nil)
	}
	basis.Penalty(&f.penalty)
	if err := f.ridge.Factor(f.gram, f.penalty, reg); err != nil {
		return nil, err
	}
	for output := range weights.Rows {
		f.ridge.Solve(weights.Row(output))
	}
	if size := linalg.Dot(weights.Data, weights.Data); math.IsNaN(size) || math.IsInf(size, 0) {
		return nil, fmt.Errorf("%w: a kernel fit with reg %g has weights that are not finite", rl.ErrDiverged, reg)
	}
	return NewModel(basis, weights), nil
}
