package kernel

import (
	"fmt"

	"rlsweep/rl"
	"rlsweep/rl/internal/linalg"
)

// jitters are tried in turn, as multiples of the mean diagonal entry. Close
// landmarks and a tiny reg leave the system singular but for rounding.
var jitters = [...]float64{1e-12, 1e-9, 1e-6, 1e-3}

// Ridge solves (G + reg·P)θ = b. The zero value is ready for Factor, and keeps
// its memory from one system to the next.
type Ridge struct {
	// Upper holds Cholesky's factor in its upper triangle.
	Upper linalg.Matrix[float64]
}

// Factor prepares to solve with the upper triangles of gram and penalty, in m³/3
// flops. Only numbers that are not finite make it fail, with [rl.ErrDiverged].
func (r *Ridge) Factor(gram, penalty linalg.Matrix[float64], reg float64) error {
	m, trace := gram.Rows, 0.0
	for i := range m {
		trace += gram.Row(i)[i] + float64(reg*penalty.Row(i)[i])
	}
	r.Upper.Resize(m, m)
	for _, jitter := range jitters {
		for i := range m {
			row := r.Upper.Row(i)[i:]
			copy(row, gram.Row(i)[i:])
			linalg.Axpy(row, reg, penalty.Row(i)[i:])
			row[0] += jitter * trace / float64(m)
		}
		if linalg.Cholesky(r.Upper) {
			return nil
		}
	}
	return fmt.Errorf("%w: a kernel fit with reg %g has no finite solution", rl.ErrDiverged, reg)
}

// Solve overwrites b with θ.
func (r *Ridge) Solve(b []float64) { linalg.SolveVector(r.Upper, b) }
