package pooled

import (
	"fmt"
	"math"

	"rlsweep/rl"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

// jitters are tried in turn, as shares of each diagonal entry. With a tiny reg the
// system is singular but for rounding.
var jitters = [...]float32{1e-6, 1e-4, 1e-2}

// leastPenalty keeps a feature that is zero at every step from having no pivot.
const leastPenalty = 1e-9

// The ridge of landmark j is reg·((j + taperStart)/taperPivot)^taper.
const taperStart, taperPivot = 10, 100

// ridge solves (G + reg·P)θ = b for one role. All roles share the design's basis;
// one with a lower order or fewer landmarks keeps the other weights at zero.
type ridge struct {
	linalg.Factor
	penalty []float32 // reg·P, and infinite for the features that the role lacks
}

// factorWhole prepares to fit a function of the state to all steps.
func (r *ridge) factorWhole(d *design, role kernel.Settings) error {
	r.penalty = r.penalty[:0]
	r.penalise(d, role, d.width(role), 0)
	return r.factor(role, d.wholeGram()...)
}

// penalise adds unknowns for a prefix of the features. Each landmark's feature is finer
// detail than those before it, so a taper above 0 favours a broad shape.
func (r *ridge) penalise(d *design, role kernel.Settings, width int, taper float64) {
	terms, allTerms := int(kernel.CountTerms(d.basis.Landmarks.Cols, role.Order)), d.basis.Terms()
	for j, unit := range d.whitening.Penalty[:width] {
		penalty := math.Inf(1)
		if landmark := j - allTerms; j < terms {
			penalty = max(leastPenalty, role.Reg*float64(unit))
		} else if landmark >= 0 && landmark < min(role.MaxNystrom, d.basis.Landmarks.Rows) {
			penalty = max(leastPenalty, role.Reg*math.Pow(float64(landmark+taperStart)/taperPivot, taper))
		}
		r.penalty = append(r.penalty, float32(penalty))
	}
}

func (r *ridge) factor(role kernel.Settings, grams ...linalg.Matrix[float32]) error {
	for _, jitter := range jitters {
		if r.Set(r.penalty, jitter, grams...) {
			return nil
		}
	}
	return fmt.Errorf("%w: a kernel fit with reg %g has no finite solution", rl.ErrDiverged, role.Reg)
}

// pull sets b to sign·reg·P·θ. On a right side, that shrinks the solution towards θ
// rather than zero.
func (r *ridge) pull(b []float32, sign float32, weights []float32) {
	for j, weight := range weights {
		if b[j] = 0; r.penalty[j] <= math.MaxFloat32 {
			b[j] = sign * r.penalty[j] * weight
		}
	}
}

// solvePrefix is Solve for a b of any width. Weights beyond the system's are zero.
func (r *ridge) solvePrefix(b []float32) {
	n := min(len(b), r.Size())
	r.Solve(b[:n])
	clear(b[n:])
}
