package nn

import (
	"math"
	"math/rand/v2"

	"rlsweep/physics/exact"
	"rlsweep/rl/internal/linalg"
)

// Initialise draws a new network's weights. "uniform" draws weights and biases
// within ±1/√inputs. The others leave biases zero and scale the last layer by
// outputGain, and hidden layers by √2 for "orthogonal" and 1 for "normc".
func (s Settings) Initialise(n *Network, outputGain float64, rng *rand.Rand) {
	fill, gain := fillOrthogonal, math.Sqrt2
	if s.Init == "normc" {
		fill, gain = fillColumns, 1
	}
	for i, l := range n.layers {
		switch {
		case s.Init == "uniform":
			bound := 1 / math.Sqrt(float64(l.weight.Rows))
			fillUniform(l.weight.Data, bound, rng)
			fillUniform(l.bias, bound, rng)
		case i == len(n.layers)-1:
			fill(l.weight, outputGain, rng)
		default:
			fill(l.weight, gain, rng)
		}
	}
}

// fillColumns gives each unit's weights a random direction, and the length gain.
func fillColumns(weight linalg.Matrix[float32], gain float64, rng *rand.Rand) {
	column := make([]float64, weight.Rows)
	for j := range weight.Cols {
		for i := range column {
			column[i] = exact.Normal(rng)
		}
		scale := gain / math.Sqrt(linalg.Dot(column, column))
		for i, value := range column {
			weight.Row(i)[j] = float32(scale * value)
		}
	}
}

func fillUniform(values []float32, bound float64, rng *rand.Rand) {
	for i := range values {
		values[i] = float32(bound * (float64(2*float64(rng.Float64())) - 1))
	}
}

// fillOrthogonal makes the rows or the columns, whichever are fewer, orthogonal
// and of length gain.
func fillOrthogonal(weight linalg.Matrix[float32], gain float64, rng *rand.Rand) {
	q := orthonormalRows(min(weight.Rows, weight.Cols), max(weight.Rows, weight.Cols), rng)
	if q.Rows != weight.Rows {
		tall := linalg.New[float64](q.Cols, q.Rows)
		linalg.Transpose(tall, q)
		q = tall
	}
	for i, value := range q.Data {
		weight.Data[i] = float32(gain * value)
	}
}

// orthonormalRows returns U⁻ᵀ·G for a Gaussian G with G·Gᵀ = UᵀU, which is
// uniform over such matrices.
func orthonormalRows(rows, cols int, rng *rand.Rand) linalg.Matrix[float64] {
	g, u := linalg.New[float64](rows, cols), linalg.New[float64](rows, rows)
	for factored := false; !factored; factored = linalg.Cholesky(u) {
		for i := range g.Data {
			g.Data[i] = exact.Normal(rng)
		}
		clear(u.Data)
		linalg.MulUpper(u, 1, g, linalg.Plain, g, linalg.Transposed)
	}
	linalg.SolveUpper(u, linalg.Transposed, g)
	return g
}
