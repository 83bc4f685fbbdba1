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
}

func (r *replay) add(step *rl.Step) {
	if len(r.steps) < r.capacity {
		r.steps = append(r.steps, record{})
		r.observations = append(r.observations, make([]float32, r.width)...)
		r.next = append(r.next, make([]float32, r.width)...)
	}
	slot := r.added % r.capacity
	r.added++
	r.steps[slot] = record{int(step.Action[0]), step.Reward, step.Terminated}
	nn.Narrow(r.observations[slot*r.width:], step.Observation)
	nn.Narrow(r.next[slot*r.width:], step.Next)
}
