package machine

import (
	"math"
	"slices"

	"rlsweep/rl/internal/linalg"
)

const (
	// The first of the two fits assumes this variance of noise, for targets of variance 1.
	firstNoise = 1e-2
	leastNoise = 1e-4
	// Each fit updates the penalties so often, going on from those of the last regression.
	evidenceSteps             = 2
	leastPenalty, mostPenalty = 1e-3, 1e5
)

// Evidence is a ridge regression that sets its own ridge. It keeps a penalty for each
// block of features from one regression to the next. The zero value is ready.
type Evidence struct {
	penalties []float64
}

// Fit is the outcome of a regression.
type Fit struct {
	Weights Matrix  // a row for each output
	Error   float32 // the median squared error at a point that is left out
}

// Regress fits targets of about unit size. Each block's penalty moves towards the one
// that makes the targets likeliest, by MacKay's update. The leave-one-out errors of a
// first fit then tell the noise, place by place, for a second. So a few points that
// cannot be predicted, such as impacts, do not blur the rest. An unevenness of 1 takes
// those differences of noise in full, and 0 not at all.
func (v *Evidence) Regress(design, targets Matrix, blocks []int, unevenness float64) (Fit, error) {
	for len(v.penalties) < len(blocks) {
		v.penalties = append(v.penalties, 1)
	}
	e := spareEquations.Get().(*equations)
	defer spareEquations.Put(e)
	precisions := repeated(1/firstNoise, design.Rows)
	e.set(design, targets, precisions)
	weights, root, err := v.settle(e, blocks)
	if err != nil {
		return Fit{}, err
	}
	errors := leaveOneOut(design, targets, weights, root)
	e.set(design, targets, localPrecisions(e, design, errors, unevenness))
	weights, _, err = v.settle(e, blocks)
	slices.Sort(errors)
	return Fit{weights, errors[len(errors)/2]}, err
}

// settle solves and updates the penalties in turn. The weights' covariance is root·rootᵀ.
func (v *Evidence) settle(e *equations, blocks []int) (weights, root Matrix, err error) {
	for range evidenceSteps {
		var penalties []float64
		for block, size := range blocks {
			penalties = append(penalties, slices.Repeat(v.penalties[block:block+1], size)...)
		}
		if err := e.factor(func(feature int) float64 { return penalties[feature] }); err != nil {
			return weights, root, err
		}
		weights, root = e.solve(), invertUpper(e.ridge.Upper)
		first := 0
		for block, size := range blocks {
			variance := sumOfSquares(Rows(root, first, size))
			determined := max(0, float64(size)-float64(v.penalties[block]*variance))
			squares := sumOfSquares(weights.View(0, first, weights.Rows, size)) / float64(weights.Rows)
			v.penalties[block] = max(leastPenalty, min((determined+0.1)/(squares+1e-6), mostPenalty))
			first += size
		}
	}
	return weights, root, nil
}

func sumOfSquares(m Matrix) (sum float64) {
	for i := 0; i < m.Rows && m.Cols > 0; i++ {
		sum += float64(linalg.Dot(m.Row(i), m.Row(i)))
	}
	return sum
}

// leaveOneOut returns each point's mean squared error, had the first fit not seen it.
func leaveOneOut(design, targets, weights, root Matrix) []float32 {
	errors, fitted := make([]float32, design.Rows), Fitted(design, weights)
	for i := range targets.Rows {
		gaps := fitted.Row(i)
		linalg.Axpy(gaps, -1, targets.Row(i))
		linalg.Multiply(gaps, gaps, gaps)
		linalg.Axpy(errors, 1/float32(targets.Rows), gaps)
	}
	block := New(blockRows, (design.Cols+31)&^31) // padded, as Dot is slow on a remainder
	for first := 0; first < design.Rows; first += blockRows {
		count := min(blockRows, design.Rows-first)
		timesUpper(block.View(0, 0, count, design.Cols), Rows(design, first, count), linalg.Plain, root)
		for i := range count {
			leverage := linalg.Dot(block.Row(i), block.Row(i)) / firstNoise
			rest := max(1-leverage, 1e-3)
			errors[first+i] = errors[first+i]/(rest*rest) + leastNoise
		}
	}
	return errors
}

// localPrecisions smooths the errors' logarithms with the first fit's equations, and
// returns the inverse of the noise that they imply at each point.
func localPrecisions(e *equations, design Matrix, errors []float32, unevenness float64) []float32 {
	logs := make([]float32, len(errors))
	for i, x := range errors {
		logs[i] = float32(math.Log(float64(x)))
	}
	mean, _ := Moments(logs)
	for i := range logs {
		logs[i] -= mean
	}
	e.setTargets(design, linalg.RowVector(logs), repeated(1/firstNoise, len(logs)))
	precisions := Fitted(design, e.solve()).Data
	seen := linalg.Clamp(slices.Min(logs), slices.Max(logs))
	seen.Apply(precisions, precisions)
	for i, smoothed := range precisions {
		precisions[i] = float32(math.Exp(-unevenness * float64(smoothed)))
	}
	linalg.Scale(precisions, float32(len(errors))/linalg.Dot(errors, precisions), precisions)
	return precisions
}
