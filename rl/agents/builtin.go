// Package agents lists the agents that come with the product.
package agents

import "rlsweep/rl"

// Builtin returns the table of agents.
func Builtin() []rl.Definition {
	return []rl.Definition{
		randomDefinition,
	}
}
