package dyna

import (
	"math/rand/v2"

	"rlsweep/rl/internal/dyna/internal/machine"
	"rlsweep/rl/internal/linalg"
)

const (
	lanes = machine.Lanes
	// leastAlive keeps the chance of going on clear of subnormal numbers, which are slow.
	leastAlive = 1e-15
)

// rollouts imagines the futures of as many states as there are lanes, side by side.
// Endings are not drawn: each lane goes on, weighted by the chance that it has not ended.
type rollouts struct {
	*model
	actor    *machine.Machine
	space    space
	discount float32

	// All the options of a start share the draws that decide the switches at each decision.
	draws []matrix

	// causes are the state, the control and the next switches. input is the first two.
	causes, input, state, control, switches matrix
	alive                                   []float32
	// value is the return plus the first state's potential. That sum is smoother than the
	// return, and is what the actor learns.
	value []float32

	changes, chances, pay, outputs matrix
	potential, spare               []float32
}

func (a *agent) newRollouts(m *model) *rollouts {
	r := &rollouts{
		model: m, space: a.space, discount: a.discount(),
		causes:  machine.New(a.dims+a.space.size+len(m.events.switches), lanes),
		changes: machine.New(a.dims, lanes),
		chances: machine.New(firstSwitchOutput+len(m.events.switches), lanes),
		pay:     machine.New(2, lanes),
		outputs: machine.New(1+a.space.size, lanes),

		alive: make([]float32, lanes), value: make([]float32, lanes),
		potential: make([]float32, lanes), spare: make([]float32, lanes),
	}
	r.input = machine.Rows(r.causes, 0, a.dims+a.space.size)
	r.switches = machine.Rows(r.causes, r.input.Rows, len(m.events.switches))
	r.state, r.control = machine.Rows(r.input, 0, a.dims), machine.Rows(r.input, a.dims, a.space.size)
	for range a.horizon {
		r.draws = append(r.draws, machine.New(len(m.events.switches), lanes))
	}
	return r
}

func (r *rollouts) drawLuck(rng *rand.Rand) {
	for _, draws := range r.draws {
		for j := range draws.Data {
			draws.Data[j] = rng.Float32()
		}
	}
}

// run takes the controls in the states, and then follows the actor.
func (r *rollouts) run(states, controls matrix) {
	r.state.CopyFrom(states)
	r.control.CopyFrom(controls)
	r.reward.Predict(r.pay, r.state)
	copy(r.potential, r.pay.Row(potentialOutput))
	copy(r.value, r.potential)
	machine.Fill(r.alive, 1)
	weight := float32(1)
	for _, draws := range r.draws {
		r.happen(draws)
		r.move()
		r.stray()
		r.earn(weight)
		r.actor.Predict(r.outputs, r.state)
		r.space.chooseAll(r.control, machine.Rows(r.outputs, 1, r.space.size))
		weight *= r.discount
	}
	for lane, rest := range r.outputs.Row(valueOutput) {
		r.value[lane] += float32(weight * r.alive[lane] * (rest - r.potential[lane]))
	}
}

// move takes each state to its successor.
func (r *rollouts) move() {
	r.dynamics.Predict(r.changes, r.causes)
	linalg.Axpy(r.state.Data[:len(r.changes.Data)], 1, r.changes.Data)
	for i := range r.dynamics.bounds {
		r.dynamics.bounds[i].Apply(r.state.Row(i), r.state.Row(i))
	}
	for n, i := range r.events.switches {
		copy(r.state.Row(i), r.switches.Row(n))
	}
}

// happen works out the chances of the endings, and draws the next switches.
func (r *rollouts) happen(draws matrix) {
	if r.events.Machine == nil {
		return
	}
	r.events.Predict(r.chances, r.input)
	linalg.Sigmoid(r.chances.Data)
	for n := range r.events.switches {
		observation, chances := r.switches.Row(n), r.chances.Row(firstSwitchOutput+n)
		for lane, draw := range draws.Row(n) {
			observation[lane] = indicator(draw < chances[lane])
		}
	}
}

func (r *rollouts) earn(weight float32) {
	r.reward.Predict(r.pay, r.state)
	usual, potential := r.pay.Row(incomeOutput), r.pay.Row(potentialOutput)
	linalg.Axpy(usual, 1, potential)
	linalg.Axpy(usual, -1, r.potential)
	copy(r.potential, potential)
	for i := range r.control.Rows {
		u := r.control.Row(i)
		linalg.Multiply(r.spare, u, u)
		linalg.Axpy(usual, r.reward.effort[i], u)
		linalg.Axpy(usual, r.reward.effort[r.control.Rows+i], r.spare)
	}
	constant := r.reward.effort[2*r.control.Rows]
	bad, good := r.chances.Row(badOutput), r.chances.Row(goodOutput)
	for lane, alive := range r.alive {
		fails := float32(alive * bad[lane])
		succeeds := float32((alive - fails) * good[lane])
		goesOn := alive - fails - succeeds
		if goesOn < leastAlive {
			goesOn = leastAlive
		}
		paid := float32(fails*r.events.badPrize) + float32(succeeds*r.events.goodPrize) + float32(goesOn*(usual[lane]+constant))
		r.value[lane] += float32(weight * paid)
		r.alive[lane] = goesOn
	}
}

// chooseAll is choose for a column of outputs in each lane.
func (s space) chooseAll(controls, outputs matrix) {
	if !s.discrete() {
		within := linalg.Clamp(-1, 1)
		for i := range s.size {
			within.Apply(controls.Row(i), outputs.Row(i))
		}
		return
	}
	for i := range s.size {
		clear(controls.Row(i))
	}
	for lane := range outputs.Cols {
		best, top := 0, outputs.Data[lane]
		for i := 1; i < s.size; i++ {
			if x := outputs.Data[i*outputs.Stride+lane]; x > top {
				best, top = i, x
			}
		}
		controls.Data[best*controls.Stride+lane] = 1
	}
}

func indicator(condition bool) float32 {
	var bit uint8
	if condition {
		bit = 1
	}
	return float32(bit)
}
