package dyna

import (
	"math"
	"slices"

	"rlsweep/rl/internal/dyna/internal/machine"
	"rlsweep/rl/internal/linalg"
)

// A balancing task pays about the same positive reward for every step, and can only end
// badly. An agent that balances sees few states, and learns little of how to recover.
// So it has more dither, and carries no rollout over, as all would stop in one place. Nor
// does it pass blame back: a fall is gradual, and the states before it could have been saved.
//
// If the reward never varies, nothing opposes a slow drift either. Rollouts then run a
// small risk that grows with their distance from the origin, the mean of the first states.

const (
	// steadyShare bounds the spread of a balancing task's rewards, as a share of their mean.
	steadyShare = 0.1
	// balancingDither multiplies the dither of continuous actions.
	balancingDither = 1.5
	// strayRisk is a decision's chance of a bad ending if each observation is one standard
	// deviation from the origin.
	strayRisk = 0.01
	// The risk stops growing at so many standard deviations.
	farthestStray = 5
)

// isBalancing waits for enough endings that the search for novelty is over.
func isBalancing(x *experience) bool {
	usual, spread := machine.Moments(x.going.rewards())
	return spread < steadyShare*usual && int(sum(x.bad)) >= endingsSought && sum(x.good) == 0
}

// noteStart takes an episode's first state into the origin.
func (a *agent) noteStart(observation []float64) {
	for i, x := range observation {
		a.origin[i] += (float32(x) - a.origin[i]) / float32(a.record.ended+1)
	}
}

// strayScales returns a ramp for each observation, whose square is its part of the risk.
// It returns none if the reward varies, as the risk would outweigh what that asks for.
func (a *agent) strayScales(x *experience) []linalg.Ramp {
	if rewards := x.going.rewards(); slices.Min(rewards) != slices.Max(rewards) {
		return nil
	}
	states, spreads := x.all.states(), map[int]float32{}
	for i := range states.Rows {
		if _, spread := machine.Moments(states.Row(i)); spread > 1e-6 {
			spreads[i] = spread
		}
	}
	scales := make([]linalg.Ramp, states.Rows)
	for i, spread := range spreads {
		origin, reach := a.origin[i], float32(farthestStray*spread)
		slope := float32(math.Sqrt(strayRisk/float64(len(spreads)))) / spread
		scales[i] = linalg.Ramp{Low: origin - reach, High: origin + reach, Slope: slope, Offset: -origin * slope}
	}
	return scales
}

// stray adds the risk of each lane's state to its chance of a bad ending.
func (r *rollouts) stray() {
	bad := r.chances.Row(badOutput)
	for i := range r.strayScales {
		r.strayScales[i].Apply(r.spare, r.state.Row(i))
		linalg.Multiply(r.spare, r.spare, r.spare)
		for lane, risk := range r.spare {
			bad[lane] += float32(risk * (1 - bad[lane]))
		}
	}
}
