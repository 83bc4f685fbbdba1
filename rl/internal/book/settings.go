// Package book holds the kernel agents in the forms that the CodPy book gives them.
// docs/book.md has the equations.
//
// With fit: per_episode (perepisode.go), each episode gets a kernel model of Q that solves a
// Bellman equation on its own steps (bellman.go), and the model with the nearest landmark answers
// a query (patchwork.go). With fit: lstd (lstd.go), the agent evaluates its policy on all stored
// steps by least squares after each episode, and shifts it a little towards the better actions.
package book

import (
	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

// common are the settings of both forms.
type common struct {
	gamma        float64
	capacity     int
	episodeLimit int
	critic       kernel.Settings
}

// declare also returns the kernel settings that other roles start from.
func (c *common) declare(p *param.Set) kernel.Settings {
	c.gamma = p.Float("gamma", 0.99, param.Between(0, 1), "discount per step")
	c.capacity = p.Int("capacity", 10000, param.AtLeast(1), "most steps stored")
	c.episodeLimit = p.Int("max_training_game_size", 1000, param.AtLeast(1), "most steps of an episode, from its start, to learn from")
	all := kernel.Declare(p, kernel.Settings{Kind: linalg.Matern12, Bandwidth: 1, Reg: 1e-9, MaxNystrom: 1000})
	c.critic = all.DeclareRole(p, "critic", "the action values")
	return all
}

func (common) Check(env physics.Spec) error { return discrete.Check(env) }

// flopsPerSecond is about what one core reaches in a whole fit.
const flopsPerSecond = 2e10

// fitCost estimates one fit to that many points.
func fitCost(s kernel.Settings, points float64, dims int) (bytes, seconds float64) {
	m := s.Features(points, dims)
	return 3 * 8 * m * m, (points + m/3) * m * m / flopsPerSecond
}

// stepBytes is about what a stored step takes, with its copies during a fit.
func stepBytes(dims int) float64 { return 100 + 64*float64(dims) }
