package main

import (
	"context"
	"errors"
	"slices"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
)

var tabularDefinition = rl.Definition{
	Name:     "tabular-q",
	Summary:  "Q-learning with a table",
	Revision: 1,
	Settings: func() rl.Settings { return &tabularSettings{} },
}

const states = 64

type tabularSettings struct{ rate, epsilon float64 }

func (s *tabularSettings) Declare(p *param.Set, _ physics.Spec) {
	s.rate = p.Float("rate", 0.5, param.Between(0, 1), "how far a value moves towards its target")
	s.epsilon = p.Float("epsilon", 0.05, param.Between(0, 1), "the chance of a random action")
}

func (*tabularSettings) Check(env physics.Spec) error {
	if env.Name != corridorDefinition.Name {
		return errors.New("tabular-q needs numbered states; use it with Corridor")
	}
	return nil
}

func (*tabularSettings) Estimate(job rl.Job) rl.Estimate {
	_, steps := job.ExpectedSize()
	return rl.Estimate{Bytes: 1 << 10, Seconds: steps * 1e-7}
}

func (s *tabularSettings) New(job rl.Job) rl.Agent {
	return &tabular{tabularSettings: s, actions: job.Env.Actions, q: make([]float64, states*job.Env.Actions)}
}

type tabular struct {
	*tabularSettings
	actions int
	q       []float64 // by state, then action
}

func (t *tabular) values(observation []float64) []float64 {
	return t.q[int(observation[0])*t.actions:][:t.actions]
}

func (t *tabular) Greedy(step *rl.Step) {
	values := t.values(step.Observation)
	step.Action[0] = float64(slices.Index(values, slices.Max(values)))
}

func (t *tabular) Act(step *rl.Step) {
	if step.Rand.Float64() < t.epsilon {
		step.Action[0] = float64(step.Rand.IntN(t.actions))
		return
	}
	t.Greedy(step)
}

// Observe learns at once, so it never asks for Train.
func (t *tabular) Observe(step *rl.Step) bool {
	target := step.Reward
	if !step.Terminated {
		target += slices.Max(t.values(step.Next))
	}
	value := &t.values(step.Observation)[int(step.Action[0])]
	*value += t.rate * (target - *value)
	return false
}

func (*tabular) Train(context.Context) (rl.Stats, error) { return nil, nil }

func (t *tabular) Save() []rl.Array {
	return []rl.Array{{Name: "q", Shape: []int{states, t.actions}, Values: slices.Clone(t.q)}}
}

func (t *tabular) Load(arrays []rl.Array) error {
	if len(arrays) != 1 || len(arrays[0].Values) != len(t.q) {
		return errors.New("the checkpoint is not tabular-q's")
	}
	copy(t.q, arrays[0].Values)
	return nil
}
