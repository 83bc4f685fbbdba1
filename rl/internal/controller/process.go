package controller

import (
	"fmt"
	"math"
	"slices"

	"rlsweep/rl"
	"rlsweep/rl/internal/linalg"
)

// process is a Gaussian process of variance 1 on the unit cube, with a Matérn-3/2
// kernel. It learns its noise and a length for each dimension.
type process struct {
	// Logarithms of each dimension's inverse length, and last of the noise's
	// variance, relative to their prior medians.
	logs []float64

	inverseLengths []float64
	noise          float64
	scaled         linalg.Matrix[float64]
	points         linalg.Points[float64]
	factor         linalg.Matrix[float64] // Cholesky's, of K + noise·I
	alpha          []float64              // (K + noise·I)⁻¹y
}

const (
	priorLength   = 0.23 // times the cube's diagonal
	priorNoise    = 0.2
	priorSpread   = 0.7 // of each logarithm
	ascentSteps   = 2
	ascentRate    = 0.1
	largestAscent = 0.2
)

// fit conditions the process on y at the rows of x. On the way it takes a few
// steps up the posterior of its logs, from where the last fit left them.
func (p *process) fit(x linalg.Matrix[float64], y []float64) error {
	if p.logs == nil {
		p.logs, p.inverseLengths = make([]float64, x.Cols+1), make([]float64, x.Cols)
	}
	for range ascentSteps {
		if err := p.condition(x, y); err != nil {
			return err
		}
		for i, slope := range p.likelihoodGradient() {
			slope -= p.logs[i] / (priorSpread * priorSpread)
			p.logs[i] += clamp(ascentRate*slope, -largestAscent, largestAscent)
		}
	}
	return p.condition(x, y)
}

func (p *process) condition(x linalg.Matrix[float64], y []float64) error {
	for d := range p.inverseLengths {
		p.inverseLengths[d] = math.Exp(p.logs[d]) / (priorLength * math.Sqrt(float64(x.Cols)))
	}
	p.noise = priorNoise * math.Exp(p.logs[x.Cols])
	p.scaled.Resize(x.Rows, x.Cols)
	p.points.Reset(x.Cols)
	for i := range x.Rows {
		p.points.Append(p.scale(p.scaled.Row(i), x.Row(i)))
	}
	p.factor.Resize(x.Rows, x.Rows)
	for i := range x.Rows {
		p.points.Kernel(p.factor.Row(i), linalg.Matern32, p.scaled.Row(i))
		p.factor.Row(i)[i] += p.noise + leastNoise
	}
	if !linalg.Cholesky(p.factor) {
		return fmt.Errorf("%w: the model of the trials' scores is not finite", rl.ErrDiverged)
	}
	p.alpha = slices.Clone(y)
	linalg.SolveVector(p.factor, p.alpha)
	return nil
}

// leastNoise keeps the system solvable when repeated trials score exactly alike.
const leastNoise = 1e-8

func (p *process) scale(z, x []float64) []float64 {
	for d, inverse := range p.inverseLengths {
		z[d] = x[d] * inverse
	}
	return z
}

// likelihoodGradient is the slope of the log marginal likelihood in each of logs:
// ½·tr((ααᵀ − C⁻¹)·∂C), for C = K + noise·I.
func (p *process) likelihoodGradient() []float64 {
	n, dims := p.scaled.Rows, p.scaled.Cols
	inverse := linalg.New[float64](n, n)
	for i := range n {
		inverse.Row(i)[i] = 1
	}
	linalg.Solve(p.factor, inverse)
	gradient, squared := make([]float64, dims+1), make([]float64, n)
	for i := range n {
		zi := p.scaled.Row(i)
		p.points.SquaredDistances(squared, zi)
		gradient[dims] += (p.alpha[i]*p.alpha[i] - inverse.Row(i)[i]) * p.noise / 2
		for j := range i {
			weight := (p.alpha[i]*p.alpha[j] - inverse.Row(i)[j]) * -3 * math.Exp(-math.Sqrt(3*squared[j]))
			for d, zj := range p.scaled.Row(j) {
				gradient[d] += weight * (zi[d] - zj) * (zi[d] - zj)
			}
		}
	}
	return gradient
}

// bounds returns mean + sigmas·(standard deviation) at each row of x.
func (p *process) bounds(x linalg.Matrix[float64], sigmas float64) []float64 {
	n, z := len(p.alpha), make([]float64, x.Cols)
	bounds, rows, columns := make([]float64, x.Rows), linalg.New[float64](x.Rows, n), linalg.New[float64](n, x.Rows)
	for i := range bounds {
		p.points.Kernel(rows.Row(i), linalg.Matern32, p.scale(z, x.Row(i)))
		bounds[i] = linalg.Dot(rows.Row(i), p.alpha)
	}
	linalg.Transpose(columns, rows)
	linalg.SolveUpper(p.factor, linalg.Transposed, columns)
	linalg.Transpose(rows, columns)
	for i := range bounds {
		bounds[i] += sigmas * math.Sqrt(max(0, 1-linalg.Dot(rows.Row(i), rows.Row(i))))
	}
	return bounds
}
