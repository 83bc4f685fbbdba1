package dyna

import (
	"rlsweep/rl/internal/dyna/internal/machine"
	"rlsweep/rl/internal/linalg"
)

// policy is the actor as real steps use it: one state at a time, and in float64, so that
// an exported copy chooses alike. With x the observation, clipped and standardised,
//
//	outputs = weights·(1/(1 + |projection·x − landmark|²) for each landmark, 1, x)
type policy struct {
	inputs                         linalg.Matrix[float64] // for each observation: low, high, slope and offset
	projection, landmarks, weights linalg.Matrix[float64]

	features, projected []float64
}

func policyOf(actor *machine.Machine) *policy {
	inputs := machine.New(len(actor.Inputs), 4)
	for i, ramp := range actor.Inputs {
		copy(inputs.Row(i), []float32{ramp.Low, ramp.High, ramp.Slope, ramp.Offset})
	}
	controls := machine.Rows(actor.Weights, 1, actor.Weights.Rows-1)
	return newPolicy(widen(inputs), widen(actor.Projection), widen(actor.Landmarks), widen(controls))
}

func newPolicy(inputs, projection, landmarks, weights linalg.Matrix[float64]) *policy {
	return &policy{inputs, projection, landmarks, weights, make([]float64, weights.Cols), make([]float64, inputs.Rows)}
}

func widen(m matrix) linalg.Matrix[float64] {
	wide := linalg.New[float64](m.Rows, m.Cols)
	for i := range m.Rows {
		linalg.Widen(wide.Row(i), m.Row(i))
	}
	return wide
}

func (p *policy) predict(outputs, observation []float64) {
	count := p.landmarks.Rows
	p.features[count] = 1
	x := p.features[count+1:]
	for i, value := range observation {
		input := p.inputs.Row(i)
		low, high, slope, offset := input[0], input[1], input[2], input[3]
		x[i] = float64(max(low, min(value, high))*slope) + offset
	}
	for i := range p.projected {
		p.projected[i] = linalg.Dot(p.projection.Row(i), x)
	}
	for j := range count {
		sum := 1.0
		for i, coordinate := range p.landmarks.Row(j) {
			gap := p.projected[i] - coordinate
			sum += float64(gap * gap)
		}
		p.features[j] = 1 / sum
	}
	for i := range outputs {
		outputs[i] = linalg.Dot(p.weights.Row(i), p.features)
	}
}
