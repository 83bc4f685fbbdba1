// Package sweep turns a grid file into seeded jobs, and runs those that a run
// folder lacks, on this machine or through Slurm.
//
// [Load] reads a grid into a [Plan], against a [Catalog] of agents and environments.
// [Plan.Run] and [Plan.Submit] then go through its stages: a plain grid has one, and
// halving, a search or a race has many, each decided from the rows before it.
// [Plan.Print] and [Plan.Status] tell what is left. None of them keeps any state but
// in the run folder, so the same call after a kill goes on from where it was.
//
// docs/architecture.md has a map of the packages below this one.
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
