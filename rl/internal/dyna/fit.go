package dyna

import (
	"slices"

	"rlsweep/rl/internal/dyna/internal/machine"
	"rlsweep/rl/internal/linalg"
)

// imitationReg is small, so that an actor loses little when it moves to new landmarks.
const imitationReg = 0.003

// actorFit is a round's actor, as weights on that round's landmarks.
//
// Its ridge holds back each change of the weights, and not the weights themselves.
// So a large ridge makes learning slower, but never wears away what was learned.
type actorFit struct {
	basis   *machine.Basis
	weights matrix
}

// imitate starts the fit from an actor that has other landmarks.
func (f actorFit) imitate(old *machine.Machine, states matrix) error {
	return f.move(states, old.At(states), imitationReg)
}

// update returns the actor after a move towards the targets, which it overwrites.
func (f actorFit) update(states, targets matrix, reg float64) (*machine.Machine, error) {
	values := targets.Row(valueOutput)
	seen := linalg.Clamp(slices.Min(values), slices.Max(values))
	if err := f.move(states, targets, reg); err != nil {
		return nil, err
	}
	actor := f.basis.Machine(f.weights)
	actor.Limits[valueOutput] = seen // or it could feed on its own extrapolations
	return actor, nil
}

// move adds a regression on what the weights miss. The value's mean moves free of the ridge.
func (f actorFit) move(states, targets matrix, reg float64) error {
	design := f.basis.Design(states)
	linalg.Axpy(targets.Data, -1, machine.Fitted(design, f.weights).Data)
	values := targets.Row(valueOutput)
	mean, _ := machine.Moments(values)
	for j := range values {
		values[j] -= mean
	}
	change, err := machine.Ridge(design, targets, reg)
	if err != nil {
		return err
	}
	linalg.Axpy(f.weights.Data, 1, change.Data)
	f.weights.Row(valueOutput)[f.basis.Landmarks.Rows] += mean // the constant's weight
	return nil
}
