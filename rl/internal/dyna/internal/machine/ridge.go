package machine

import (
	"math"
	"sync"

	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

const (
	// blockRows is how many rows of a design are weighted and summed at a time.
	blockRows = 256
	// rounding is added to a Gram matrix's diagonal, as a share of it, to cover what its
	// sums lost in float32.
	rounding = 2e-6
)

// equations are the normal equations of a weighted least-squares fit.
type equations struct {
	gram    linalg.Matrix[float64] // ΦᵀWΦ, in the upper triangle
	moments Matrix                 // yᵀWΦ, a row for each output
	ridge   kernel.Ridge

	// Scratch memory.
	block, blockGram Matrix
	penalty          linalg.Matrix[float64]
}

// spareEquations keeps their memory from one fit to the next. A round makes dozens, and
// fresh pages for each would cost a tenth of its time.
var spareEquations = sync.Pool{New: func() any { return new(equations) }}

// set sums the equations, in rows·features² flops. A row of weight 0 costs nothing.
func (e *equations) set(design, targets Matrix, weights []float32) {
	size := design.Cols
	e.gram.Resize(size, size)
	clear(e.gram.Data)
	e.block.Resize(blockRows, size)
	filled := 0
	for i, weight := range weights {
		if weight != 0 {
			linalg.Scale(e.block.Row(filled), float32(math.Sqrt(float64(weight))), design.Row(i))
			filled++
		}
		if filled == blockRows || i == len(weights)-1 {
			e.add(Rows(e.block, 0, filled))
			filled = 0
		}
	}
	for i := range size {
		e.gram.Row(i)[i] *= 1 + rounding
	}
	e.setTargets(design, targets, weights)
}

// add sums a block in float32, and the blocks in float64. One long sum in float32 would
// drift too far where many rows are alike.
func (e *equations) add(block Matrix) {
	size := block.Cols
	e.blockGram.Resize(size, size)
	clear(e.blockGram.Data)
	linalg.AddGram(e.blockGram, 1, block)
	wide := make([]float64, size)
	for i := range size {
		linalg.Widen(wide[i:], e.blockGram.Row(i)[i:])
		linalg.Axpy(e.gram.Row(i)[i:], 1, wide[i:])
	}
}

func (e *equations) setTargets(design, targets Matrix, weights []float32) {
	weighted := New(targets.Rows, targets.Cols)
	for i := range targets.Rows {
		linalg.Multiply(weighted.Row(i), targets.Row(i), weights)
	}
	e.moments = New(targets.Rows, design.Cols)
	linalg.Mul(e.moments, 1, weighted, linalg.Plain, design, linalg.Plain, 0)
}

// factor prepares to solve with a penalty on each squared weight.
func (e *equations) factor(penalty func(feature int) float64) error {
	size := e.gram.Rows
	e.penalty.Resize(size, size)
	clear(e.penalty.Data)
	for i := range size {
		e.penalty.Row(i)[i] = penalty(i)
	}
	return e.ridge.Factor(e.gram, e.penalty, 1)
}

// solve returns a row of weights for each output.
func (e *equations) solve() Matrix {
	weights, wide := New(e.moments.Rows, e.moments.Cols), make([]float64, e.moments.Cols)
	for i := range weights.Rows {
		linalg.Widen(wide, e.moments.Row(i))
		e.ridge.Solve(wide)
		for j, x := range wide {
			weights.Row(i)[j] = float32(x)
		}
	}
	return weights
}

// Ridge returns, for each row y of targets, the θ that minimises |Φθ − y|² + reg·|θ|².
// Only numbers that are not finite make it fail, with rl.ErrDiverged.
func Ridge(design, targets Matrix, reg float64) (Matrix, error) {
	e := spareEquations.Get().(*equations)
	defer spareEquations.Put(e)
	e.set(design, targets, repeated(1, design.Rows))
	if err := e.factor(func(int) float64 { return reg }); err != nil {
		return Matrix{}, err
	}
	return e.solve(), nil
}

// Fitted returns what the weights predict at the design's points.
func Fitted(design, weights Matrix) Matrix {
	out := New(weights.Rows, design.Rows)
	if weights.Rows > 1 {
		linalg.Mul(out, 1, weights, linalg.Plain, design, linalg.Transposed, 0)
		return out
	}
	wide, fitted := linalg.New[float64](1, weights.Cols), linalg.New[float64](1, design.Rows)
	linalg.Widen(wide.Data, weights.Row(0))
	linalg.Apply(fitted, design, nil, wide)
	for j, x := range fitted.Data {
		out.Data[j] = float32(x)
	}
	return out
}

func repeated(value float32, count int) []float32 {
	x := make([]float32, count)
	Fill(x, value)
	return x
}
