// Package sweep turns a grid file into seeded jobs, and runs those that a run
// folder lacks, on this machine or through Slurm.
package sweep

import (
	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/agents"
)

// Catalog holds the agents and environments that grids can name.
type Catalog struct {
	Agents []rl.Definition
	Envs   []physics.Definition
}

// Builtin returns the product's own agents and environments. Append to add yours.
func Builtin() Catalog {
	return Catalog{Agents: agents.Builtin(), Envs: physics.Builtin()}
}
