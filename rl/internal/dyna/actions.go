package dyna

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"rlsweep/physics"
	"rlsweep/rl/internal/discrete"
)

const (
	mostDimensions, mostChoices = 16, 32
	// A bound beyond this stands for none: some environments give float32's largest.
	largestBound = 1e30
)

// space is how the agent sees an action: as a control of so many numbers. A discrete
// action's control is one-hot, and a continuous one's is scaled to run from −1 to 1.
type space struct {
	size      int
	low, high []float64
}

func spaceOf(env physics.Spec) space {
	if len(env.Low) == 0 {
		return space{size: env.Actions}
	}
	return space{len(env.Low), env.Low, env.High}
}

func checkActions(env physics.Spec) error {
	switch {
	case env.Choices != nil:
		return fmt.Errorf("kernel-dyna makes one choice at a step, and %s takes %d; use ppo", env.Name, len(env.Choices))
	case env.Actions > mostChoices:
		return fmt.Errorf("kernel-dyna serves up to %d discrete actions, and %s has %d; use dqn or ppo", mostChoices, env.Name, env.Actions)
	case len(env.Low) > mostDimensions:
		return fmt.Errorf("kernel-dyna serves up to %d dimensions of action, and %s has %d; use sac or ppo", mostDimensions, env.Name, len(env.Low))
	}
	for i, low := range env.Low {
		if !(math.Abs(low) < largestBound && math.Abs(env.High[i]) < largestBound) {
			return fmt.Errorf("kernel-dyna needs bounded actions, and those of %s run from %g to %g; use ppo", env.Name, low, env.High[i])
		}
	}
	return nil
}

func (s space) discrete() bool { return len(s.low) == 0 }

// choose turns the actor's outputs into a control, in place. Of discrete actions it takes
// the first best that the mask allows.
func (s space) choose(outputs []float64, mask []bool) {
	if !s.discrete() {
		for i, x := range outputs {
			outputs[i] = max(-1, min(x, 1))
		}
		return
	}
	best := -1
	for i, x := range outputs {
		if discrete.Allowed(mask, i) && (best < 0 || x > outputs[best]) {
			best = i
		}
	}
	clear(outputs)
	outputs[max(best, 0)] = 1
}

// draw fills outputs from which choose makes a uniformly random control.
func (s space) draw(outputs []float64, rng *rand.Rand) {
	for i := range outputs {
		outputs[i] = float64(2*rng.Float64()) - 1
	}
}

// act writes a control as the environment's action.
func (s space) act(action, control []float64) {
	if s.discrete() {
		action[0] = float64(slices.Index(control, 1))
	}
	for i, low := range s.low {
		action[i] = min(s.high[i], low+float64((control[i]+1)/2*(s.high[i]-low)))
	}
}
