// Package agents lists the agents that come with the product.
package agents

import (
	"rlsweep/rl"
	"rlsweep/rl/internal/controller"
	"rlsweep/rl/internal/dqn"
	"rlsweep/rl/internal/dyna"
	"rlsweep/rl/internal/ppo"
	"rlsweep/rl/internal/sac"
)

// Builtin returns the table of agents.
func Builtin() []rl.Definition {
	return []rl.Definition{
		kernelQ,
		kernelHJB,
		kernelAC,
		kernelPG,
		dyna.Definition,
		controller.Definition,
		ppo.Definition,
		dqn.Definition,
		sac.Definition,
		randomDefinition,
	}
}
