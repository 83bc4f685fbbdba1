package machine

import (
	"slices"

	"rlsweep/rl/internal/linalg"
)

const (
	// RareOdds are the log-odds that [Logistic] expects before it has seen anything.
	RareOdds    = -8
	newtonSteps = 7
	// A point whose loss curves less than this has no say in a step.
	leastCurvature = 1e-4
)

// Logistic returns one row of weights for an event's log-odds, less [RareOdds]. A label
// is 1 where the event happened, 0 where not, or a chance between. It takes
// damped Newton steps on the log loss plus reg·|θ|²/2.
func Logistic(design Matrix, labels []float32, reg float64) (weights Matrix, err error) {
	odds := repeated(-4, len(labels))
	for i, label := range labels {
		if label == 1 {
			odds[i] = 2
		}
	}
	e := spareEquations.Get().(*equations)
	defer spareEquations.Put(e)
	targets, curvatures := make([]float32, len(labels)), make([]float32, len(labels))
	for range newtonSteps {
		chances := slices.Clone(odds)
		linalg.Sigmoid(chances)
		for i, p := range chances {
			miss := labels[i] - p
			// The second term bounds the step at a point that is confidently wrong.
			curvature := float32(p*(1-p)) + float32(0.1*miss*miss)
			targets[i], curvatures[i] = 0, 0
			if curvature > leastCurvature {
				targets[i], curvatures[i] = odds[i]-RareOdds+miss/curvature, curvature
			}
		}
		e.set(design, linalg.RowVector(targets), curvatures)
		if err := e.factor(func(int) float64 { return reg }); err != nil {
			return weights, err
		}
		weights = e.solve()
		for i, fitted := range Fitted(design, weights).Data {
			odds[i] = fitted + RareOdds
		}
	}
	return weights, nil
}
