package ppo

import (
	"io"
	"slices"

	"rlsweep/rl/internal/state"
)

func (a *agent) fields() state.Fields {
	r := a.rollout
	own := state.Fields{a.rng, a.drawn.Data, a.logProbs, &r.steps, r.observations, r.next, r.actions, &a.normaliser, &a.clock, &a.left, state.Added{Field: &r.masks}}
	return slices.Concat(own, a.policyAdam.Fields(), a.valueAdam.Fields())
}

func (a *agent) WriteState(w io.Writer) error { return a.fields().Write(w) }
func (a *agent) ReadState(r io.Reader) error  { return a.fields().Read(r) }
func (a *agent) TiedToLength() bool           { return a.network.Schedule.Falls || a.clipSchedule.Falls }
