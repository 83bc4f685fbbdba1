package dyna

import (
	"math/rand/v2"
	"slices"

	"rlsweep/rl/internal/dyna/internal/machine"
	"rlsweep/rl/internal/linalg"
)

// A gust is an error of the dynamics that lasted from one decision to the next, as that of
// a hidden force or of a flaw in the model does. Each rollout is pushed by one throughout,
// so the actor learns to leave room for them. Gusts are measured, and blow, only while no
// switch is on: a contact has errors of its own, and holds a body still.

// findGusts returns a column for each.
func findGusts(d *machine.Machine, x *experience) matrix {
	errors := x.going.nexts()
	linalg.Axpy(errors.Data, -1, x.going.states().Data)
	linalg.Axpy(errors.Data, -1, d.At(causes(x.going, x.switches)).Data)
	var list []int
	for j, after := range x.going[1:] {
		isOn := func(i int) bool { return after.next[i] == 1 }
		if x.going[j].leadsTo(after) && !slices.ContainsFunc(x.switches, isOn) {
			list = append(list, j)
		}
	}
	found := machine.New(errors.Rows, len(list))
	for i := range errors.Rows {
		for n, j := range list {
			found.Row(i)[n] = shared(errors.Row(i)[j], errors.Row(i)[j+1])
		}
	}
	return found
}

// shared returns the one that is nearer to 0, or 0 if their signs differ.
func shared(p, q float32) float32 { return max(0, min(p, q)) + min(0, max(p, q)) }

func (r *rollouts) drawGusts(rng *rand.Rand) {
	if r.dynamics.gusts.Cols > 0 {
		r.gusts = drawColumns(r.dynamics.gusts, lanes, rng)
	}
}

// blow adds each lane's gust to its state, unless one of its next switches is on.
func (r *rollouts) blow() {
	machine.Fill(r.exposed, 1)
	for n := range r.switches.Rows {
		linalg.Multiply(r.spare, r.exposed, r.switches.Row(n))
		linalg.Axpy(r.exposed, -1, r.spare)
	}
	for i := range r.gusts.Rows {
		linalg.Multiply(r.spare, r.gusts.Row(i), r.exposed)
		linalg.Axpy(r.state.Row(i), 1, r.spare)
	}
}
