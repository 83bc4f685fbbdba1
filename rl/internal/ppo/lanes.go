package ppo

import (
	"slices"

	"rlsweep/rl"
	"rlsweep/rl/internal/nn"
)

func (a *agent) Horizon() int { return a.envs*a.rolloutSteps - len(a.rollout.steps) }

func (a *agent) ActTogether(steps []*rl.Step) {
	for chunk := range slices.Chunk(steps, nn.Chunk) {
		nn.Observations(&a.inputs, chunk)
		a.normaliser.apply(a.inputs.Data)
		outputs := a.policy.Forward(a.inputs)
		for i, step := range chunk {
			a.setActions(outputs.Row(i), step.Mask)
			a.explore(step)
		}
	}
}
