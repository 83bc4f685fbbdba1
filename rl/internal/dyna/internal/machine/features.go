package machine

import (
	"math"

	"rlsweep/rl/internal/linalg"
)

// ones is longer than a batch, and than the most inputs.
var ones = repeated(1, 2*Lanes)

// features returns the features of up to [Lanes] points. They last until the next call.
func (b *Basis) features(points Matrix) Matrix {
	dims, landmarks := points.Rows, b.Landmarks.Rows
	b.scratch.features.Resize(b.Size(), points.Cols)
	features := b.scratch.features
	inputs := features.View(landmarks+1, 0, dims, points.Cols)
	copy(features.Row(landmarks), ones)
	for i := range b.Inputs {
		b.Inputs[i].Apply(inputs.Row(i), points.Row(i))
	}
	b.kernels(features.View(0, 0, landmarks, points.Cols), inputs)
	rest := features.Data[(landmarks+1+dims)*points.Cols:]
	if b.products {
		rest = b.multiply(rest, inputs)
	}
	if b.hinges {
		hinges := linalg.Shape(rest, dims, points.Cols)
		for i, input := range b.Inputs {
			positive := linalg.Ramp{Low: max(0, input.Low), High: max(0, input.High), Slope: input.Slope}
			positive.Offset = -positive.Low * positive.Slope
			positive.Apply(hinges.Row(i), points.Row(i))
		}
	}
	return features
}

// kernels fills the contiguous out with the kernel between each landmark and each point.
func (b *Basis) kernels(out, inputs Matrix) {
	dims, count := inputs.Rows, inputs.Cols
	if b.warps != nil {
		inputs = b.warped(inputs)
	}
	b.scratch.lifted.Resize(dims+2, count)
	lifted := b.scratch.lifted
	linalg.Mul(lifted.View(0, 0, dims, count), 1, b.Projection, linalg.Plain, inputs, linalg.Plain, 0)
	projected := lifted.Data[:dims*count]
	b.scratch.spare.Resize(dims, count)
	linalg.Multiply(b.scratch.spare.Data, projected, projected)
	copy(lifted.Row(dims+1), ones)
	linalg.Mul(Rows(lifted, dims, 1), 1, linalg.RowVector(ones[:dims]), linalg.Plain, b.scratch.spare, linalg.Plain, 0)
	linalg.Mul(out, 1, b.centres, linalg.Plain, lifted, linalg.Plain, 0)
	linalg.Invert(out.Data[:out.Rows*count])
}

// multiply writes a row for each pair of inputs, and returns the rest of out. The rows
// are scaled down, so that together they count for less than the inputs do.
func (b *Basis) multiply(out []float32, inputs Matrix) []float32 {
	x, scaled := inputs.Data[:inputs.Rows*inputs.Cols], b.scratch.spare.Data
	linalg.Scale(scaled, float32(1/math.Sqrt(10*float64(inputs.Rows))), x)
	for ; len(x) > 0; x = x[inputs.Cols:] { // each row times itself, then times the next, and so on
		linalg.Multiply(out[:len(x)], scaled[:len(x)], x)
		out = out[len(x):]
	}
	return out
}

// Design returns a row of whitened features for each point.
func (b *Basis) Design(points Matrix) Matrix {
	design := New(points.Cols, b.Size())
	b.FillDesign(design, points)
	return design
}

// FillDesign is [Basis.Design] in the caller's memory.
func (b *Basis) FillDesign(design, points Matrix) {
	landmarks, terms := b.Landmarks.Rows, b.Size()-b.Landmarks.Rows
	for first := 0; first < points.Cols; first += Lanes {
		count := min(Lanes, points.Cols-first)
		features := b.features(points.View(0, first, points.Rows, count))
		timesUpper(design.View(first, 0, count, landmarks), features.View(0, 0, landmarks, count), linalg.Transposed, b.whitening)
		linalg.Transpose(design.View(first, landmarks, count, terms), features.View(landmarks, 0, terms, count))
	}
}
