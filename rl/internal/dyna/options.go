package dyna

import (
	"math/rand/v2"

	"rlsweep/physics/exact"
	"rlsweep/rl/internal/dyna/internal/machine"
	"rlsweep/rl/internal/linalg"
)

const (
	// mostOptions is how many discrete actions are tried from one start.
	mostOptions = 4
	// forgetting is the share of a tried action's preference that a full update drops.
	forgetting = 0.15
	// probe is the spread of the continuous controls that are tried.
	probe = 0.3
	// pushSize is how far a full update moves towards the better of them.
	pushSize = 0.7
	// leapShare is how much a better leap counts. In full, lucky ones would blur the policy.
	leapShare = 0.4
	// relaxing is the share of a continuous output that a full update drops.
	relaxing = 0.03
	// overshoot bounds continuous outputs. Beyond ±1 they keep a control at its limit.
	overshoot = 1.5
)

// The options for a continuous control: the actor's own, a pair on opposite sides of it,
// and a leap of one dimension to anywhere, which gets out of a flat or a local best.
const ownOption, plusOption, minusOption, leapOption = 0, 1, 2, 3

// options returns the controls to try at each start, given the actor's outputs there.
func (s space) options(outputs matrix, rng *rand.Rand) []matrix {
	own := machine.New(s.size, outputs.Cols)
	s.chooseAll(own, outputs)
	if s.discrete() {
		return append([]matrix{own}, otherActions(own, rng)...)
	}
	plus, minus, leap := machine.Join(own), machine.Join(own), machine.Join(own)
	for j := range own.Data {
		offset := float32(probe * float32(exact.Normal(rng)))
		plus.Data[j] += offset
		minus.Data[j] -= offset
	}
	s.chooseAll(plus, plus)
	s.chooseAll(minus, minus)
	for j := range leap.Cols {
		leap.Row(rng.IntN(s.size))[j] = float32(2*float32(rng.Float32())) - 1
	}
	return []matrix{own, plus, minus, leap}
}

func otherActions(own matrix, rng *rand.Rand) []matrix {
	others := make([]matrix, min(own.Rows, mostOptions)-1)
	for o := range others {
		others[o] = machine.New(own.Rows, own.Cols)
	}
	for j := range own.Cols {
		o := 0
		for _, action := range rng.Perm(own.Rows) {
			if o < len(others) && own.Row(action)[j] == 0 {
				others[o].Row(action)[j] = 1
				o++
			}
		}
	}
	return others
}

// pushDiscrete adds each tried action's advantage to its preference. The rate is a share
// of a full update.
func pushDiscrete(outputs matrix, options []matrix, advantages matrix, rate float32) {
	move := make([]float32, outputs.Cols)
	for i := range outputs.Rows {
		preferences := outputs.Row(i)
		for o, tried := range options {
			copy(move, advantages.Row(o))
			linalg.Axpy(move, -forgetting, preferences)
			linalg.Multiply(move, move, tried.Row(i))
			linalg.Axpy(preferences, rate, move)
		}
	}
}

// pushContinuous moves the outputs towards the better of the pair, and towards a leap that
// beat all the rest. A leap that did worse says nothing of the other side.
func pushContinuous(outputs matrix, options []matrix, advantages matrix, rate float32) {
	for j := range outputs.Cols {
		advantage := func(option int) float32 { return advantages.Row(option)[j] }
		slope := (advantage(plusOption) - advantage(minusOption)) / 2
		gain := leapShare * max(0, advantage(leapOption)-max(advantage(ownOption), advantage(plusOption), advantage(minusOption)))
		for i := range outputs.Rows {
			across := options[plusOption].Row(i)[j] - options[minusOption].Row(i)[j]
			away := options[leapOption].Row(i)[j] - options[ownOption].Row(i)[j]
			output := outputs.Row(i)[j]
			pull := float32(slope*across) + float32(gain*away)
			move := float32(pushSize*pull) - float32(relaxing*output)
			outputs.Row(i)[j] = max(-overshoot, min(output+float32(rate*move), overshoot))
		}
	}
}
