package dqn

import (
	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/nn"
	"rlsweep/rl/internal/offpolicy"
)

// replay keeps the latest steps. A row of the ring is an observation and the next.
type replay struct {
	offpolicy.Ring
	width     int
	steps     []record       // by slot
	nextMasks discrete.Masks `state:"added"` // likewise
}

type record struct {
	action     int
	reward     float64
	terminated bool

	nextValue float32 // max Q_target(s′, ·), and 0 after termination
	valuedBy  int     // the version of the target network that gave it; 0 for none
}

func newReplay(capacity, width int) replay {
	return replay{Ring: offpolicy.NewRing(capacity, 2*width), width: width}
}

func (r *replay) add(step *rl.Step) {
	slot := r.Add()
	if slot == len(r.steps) {
		r.steps = append(r.steps, record{})
	}
	r.steps[slot] = record{action: int(step.Action[0]), reward: step.Reward, terminated: step.Terminated}
	r.nextMasks.Set(slot, step.NextMask)
	nn.Narrow(r.Row(slot), step.Observation)
	nn.Narrow(r.Row(slot)[r.width:], step.Next)
}
