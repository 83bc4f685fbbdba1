package kernel

import (
	"math"
	"slices"

	"rlsweep/rl/internal/linalg"
)

const (
	// mostAlignedDims bounds the cost, which grows with their square for every input.
	mostAlignedDims = 32
	// About so many landmarks give a model's slopes, and so many points the inputs' size.
	slopeSample, spreadSample = 150, 1000
	// slopeStep is the finite difference, in kernel widths.
	slopeStep = 0.01
)

// Align returns a scaling that stretches the directions in which the models change, and
// shrinks those in which they do not. With G the sum over the models of E[∇f·∇fᵀ], each
// of trace 1 in the d dimensions of s, squared distances become
//
//	zᵀ·((1 − share)·I + share·d·G/tr G)·z
//
// times what keeps the points' mean squared length (after Radhakrishnan et al., 2024).
// s must have a Scale. It is returned as it is if the models are flat, or d is too large.
func (s Scaling) Align(points linalg.Matrix[float64], share float64, models ...*Model) Scaling {
	dims := points.Cols
	if share == 0 || dims > mostAlignedDims {
		return s
	}
	metric := linalg.New[float64](dims, dims)
	for _, model := range models {
		slopes := s.slopes(model)
		if size := linalg.Dot(slopes.Data, slopes.Data); size > 0 && !math.IsInf(size, 1) {
			linalg.Gram(metric, 1/size, slopes, nil)
		}
	}
	trace := 0.0
	for i := range dims {
		trace += metric.Row(i)[i]
	}
	if trace == 0 {
		return s
	}
	for i := range dims {
		row := metric.Row(i)
		linalg.Scale(row, share*float64(dims)/trace, row)
		row[i] += 1 - share
	}
	if !linalg.Cholesky(metric) {
		return s
	}
	for i := range dims {
		row := metric.Row(i)
		clear(row[:i])
		for j, scale := range s.Scale {
			row[j] /= scale
		}
	}
	aligned := Scaling{Centre: s.Centre, Projection: metric}
	if size := aligned.size(points); size > 0 {
		linalg.Scale(metric.Data, s.size(points)/size, metric.Data)
	}
	return aligned
}

// slopes has a row for each output of the model at some of its landmarks: the gradient
// by the scaled input, times slopeStep.
func (s Scaling) slopes(m *Model) linalg.Matrix[float64] {
	outputs, stride := m.Weights.Rows, m.Landmarks.Rows/slopeSample+1
	slopes := linalg.New[float64]((m.Landmarks.Rows+stride-1)/stride*outputs, len(s.Scale))
	here, there := make([]float64, outputs), make([]float64, outputs)
	for k := range slopes.Rows / outputs {
		landmark := m.Landmarks.Row(k * stride)
		m.Predict(here, landmark)
		for dim, scale := range s.Scale {
			x := slices.Clone(landmark)
			x[dim] += float64(slopeStep * scale)
			m.Predict(there, x)
			for output := range outputs {
				slopes.Row(k*outputs + output)[dim] = there[output] - here[output]
			}
		}
	}
	return slopes
}

// size is the length of a sample of the scaled points, laid end to end.
func (s Scaling) size(points linalg.Matrix[float64]) float64 {
	squares := 0.0
	for i := 0; i < points.Rows; i += points.Rows/spreadSample + 1 {
		squares += s.SquaredDistance(points.Row(i), s.Centre)
	}
	return math.Sqrt(squares)
}
