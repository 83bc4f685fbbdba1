package linalg

import "rlsweep/rl/internal/linalg/internal/series"

// Tanh applies tanh in place.
func Tanh(x []float32) {
	for i := tanhVectors(x); i < len(x); i++ {
		// tanh x = e/(e + 2) with e = exp(2x) − 1, which stays accurate near zero.
		power, excess := expParts(max(-series.TanhLimit, min(2*x[i], series.TanhLimit)))
		e := fma(excess, power, power-1)
		x[i] = e / (e + 2)
	}
}

// ReLU zeroes the negative elements.
func ReLU(x []float32) {
	for i := reluVectors(x); i < len(x); i++ {
		if x[i] < 0 {
			x[i] = 0
		}
	}
}

// TanhBackward turns the gradient at [Tanh]'s outputs y into that at its inputs.
func TanhBackward(gradient, y []float32) {
	mustFit(len(gradient) == len(y))
	for i := tanhBackwardVectors(gradient, y); i < len(y); i++ {
		gradient[i] *= fma(-y[i], y[i], 1)
	}
}

// ReLUBackward turns the gradient at [ReLU]'s outputs y into that at its inputs.
func ReLUBackward(gradient, y []float32) {
	mustFit(len(gradient) == len(y))
	for i := reluBackwardVectors(gradient, y); i < len(y); i++ {
		if !(y[i] > 0) {
			gradient[i] = 0
		}
	}
}

// AdamStep holds the coefficients of one step, in the order that assembly reads them.
type AdamStep struct {
	GradientScale        float32
	MeanRate, SquareRate float32 // 1 − β₁ and 1 − β₂
	Rate, Epsilon        float32
	Keep                 float32 // what weight decay leaves of a weight
}

// Apply moves the running mean and mean square towards the scaled gradient's,
// then sets weights = Keep·weights − Rate·mean/(√square + Epsilon).
func (s *AdamStep) Apply(weights, gradient, mean, square []float32) {
	mustFit(len(gradient) == len(weights) && len(mean) == len(weights) && len(square) == len(weights))
	for i := s.applyVectors(weights, gradient, mean, square); i < len(weights); i++ {
		g := float32(s.GradientScale * gradient[i]) // the conversion forbids fusing
		square[i] = fma(s.SquareRate, fma(g, g, series.Negligible)-square[i], square[i])
		mean[i] = fma(s.MeanRate, g+series.Negligible-mean[i], mean[i])
		weights[i] = fma(-s.Rate, mean[i]/(sqrt(square[i])+s.Epsilon), s.Keep*weights[i])
	}
}
