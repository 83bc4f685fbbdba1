// Package rltest holds agents and an environment for tests: instant, with returns
// that are known beforehand, and with defaults that never move.
package rltest

import (
	"context"

	"rlsweep/param"
	"rlsweep/physics"
)

// Envs lists Count, which pays each action's value and ends after so many steps.
func Envs() []physics.Definition {
	return []physics.Definition{{
		Name: "Count", Summary: "pays each action's value", Revision: 1,
		Settings: func() physics.Settings { return &count{} },
	}}
}

// count is its own settings.
type count struct {
	length, steps int
	tip           float64
}

func (c *count) Declare(p *param.Set) {
	c.length = p.Int("length", 1, param.AtLeast(1), "steps until the episode terminates")
	p.When(p.Bool("tipping", false, "pay a little more"), "env.tipping: true", func() {
		c.tip = p.Float("tip", 1, param.AtLeast(0), "how much more")
	})
}

func (*count) Spec() physics.Spec {
	return physics.Spec{Name: "Count", ObservationSize: 1, Low: []float64{-1}, High: []float64{1}, MaxSteps: 100, Threshold: new(1.0)}
}

func (c *count) Open(context.Context, int) (physics.Env, error) { return new(*c), nil }

func (c *count) Reset(int64) ([]float64, error) {
	c.steps = 0
	return []float64{0}, nil
}

func (c *count) Step(action []float64) (physics.Outcome, error) {
	c.steps++
	return physics.Outcome{Observation: []float64{float64(c.steps)}, Reward: action[0] + c.tip, Terminated: c.steps == c.length}, nil
}

func (*count) Close() error { return nil }
