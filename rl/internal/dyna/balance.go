package dyna

import (
	"rlsweep/rl/internal/dyna/internal/machine"
	"rlsweep/rl/internal/linalg"
)

// A balancing task pays about the same for every step, and can only end badly. Its reward
// and its odds are flat until just before a fall, so nothing in them opposes a slow drift.
// Rollouts therefore run a small risk that grows with their distance from the origin,
// which is the mean of the episodes' first states.
//
// An agent that balances seldom leaves the origin, and learns little of how to get back.
// So it has more dither, and carries no rollout over, as all would stop there. Nor does it
// pass blame back: a fall is gradual, and the states before it could have been saved.

const (
	// steadyShare bounds the spread of a balancing task's rewards, as a share of their mean.
	steadyShare = 0.1
	// strayRisk is the chance of a bad ending at one standard deviation from the origin.
	strayRisk = 0.01
	// The risk stops growing at so many standard deviations.
	farthestStray = 5
	// balancingDither multiplies the dither of continuous actions.
	balancingDither = 1.5
)

func isBalancing(x *experience) bool {
	usual, spread := machine.Moments(x.going.rewards())
	return spread < steadyShare*usual && sum(x.bad) > 0 && sum(x.good) == 0
}

// noteStart takes an episode's first state into the origin.
func (a *agent) noteStart(observation []float64) {
	for i, x := range observation {
		a.origin[i] += (float32(x) - a.origin[i]) / float32(a.record.ended+1)
	}
}

// strayScales returns, for each observation that varies, its distance from the origin in
// standard deviations.
func (a *agent) strayScales(x *experience) []linalg.Ramp {
	states, scales := x.all.states(), make([]linalg.Ramp, a.dims)
	for i, origin := range a.origin {
		if _, spread := machine.Moments(states.Row(i)); spread > 1e-6 {
			reach := float32(farthestStray * spread)
			scales[i] = linalg.Ramp{Low: origin - reach, High: origin + reach, Slope: 1 / spread, Offset: -origin / spread}
		}
	}
	return scales
}

// stray adds the risk of each lane's state to its chance of a bad ending.
func (r *rollouts) stray() {
	bad := r.chances.Row(badOutput)
	for i := range r.strayScales {
		r.strayScales[i].Apply(r.spare, r.state.Row(i))
		linalg.Multiply(r.spare, r.spare, r.spare)
		linalg.Scale(r.spare, strayRisk/float32(len(r.strayScales)), r.spare)
		for lane, risk := range r.spare {
			bad[lane] += float32(risk * (1 - bad[lane]))
		}
	}
}
