package dqn

import (
	"rlsweep/rl"
	"rlsweep/rl/internal/nn"
)

// replay keeps the latest steps. It grows with them, then overwrites the oldest.
type replay struct {
	capacity, width    int
	added              int
	steps              []record
	observations, next []float32
}

type record struct {
	action     int
	reward     float64
	terminated bool

	nextValue float32 // max Q_target(s′, ·), and 0 after termination
	valuedBy  int     // the version of the target network that gave it; 0 for none
}

func (r *replay) add(step *rl.Step) {
	if len(r.steps) < r.capacity {
		r.steps = append(r.steps, record{})
		r.observations = append(r.observations, make([]float32, r.width)...)
		r.next = append(r.next, make([]float32, r.width)...)
	}
	slot := r.added % r.capacity
	r.added++
	r.steps[slot] = record{action: int(step.Action[0]), reward: step.Reward, terminated: step.Terminated}
	nn.Narrow(r.observations[slot*r.width:], step.Observation)
	nn.Narrow(r.next[slot*r.width:], step.Next)
}
