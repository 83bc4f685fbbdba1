package rl_test

import (
	"context"
	"slices"
	"testing"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/rltest"
)

// probe is an agent, and its own settings, that keeps a copy of all that it is shown.
// It acts at random, and trains at the end of each episode.
type probe struct {
	lanes   int
	refusal error
	act     func(*rl.Step)
	train   func() rl.Stats

	job      rl.Job
	observed []rl.Step
	rounds   float64
}

func (*probe) Declare(*param.Set, physics.Spec) {}
func (p *probe) Check(physics.Spec) error       { return p.refusal }
func (*probe) Estimate(rl.Job) rl.Estimate      { return rl.Estimate{} }
func (p *probe) Lanes() int                     { return max(1, p.lanes) }
func (*probe) Load([]rl.Array) error            { return nil }

func (p *probe) New(job rl.Job) rl.Agent {
	p.job = job
	return p
}

func (p *probe) Act(step *rl.Step) {
	if step.Action[0] = step.Rand.Float64(); p.act != nil {
		p.act(step)
	}
}

// Greedy draws from the step's stream too, as an agent that breaks ties would.
func (p *probe) Greedy(step *rl.Step) { step.Action[0] = p.rounds + step.Rand.Float64() }

func (p *probe) Observe(step *rl.Step) bool {
	seen := *step
	seen.Observation, seen.Next = slices.Clone(step.Observation), slices.Clone(step.Next)
	p.observed = append(p.observed, seen)
	return step.Last()
}

func (p *probe) Train(context.Context) (rl.Stats, error) {
	if p.rounds++; p.train != nil {
		return p.train(), nil
	}
	return rl.Stats{"loss": p.rounds}, nil
}

func (p *probe) Save() []rl.Array {
	return []rl.Array{{Name: "rounds", Shape: []int{1}, Values: []float64{p.rounds}}}
}

// count is an environment whose episodes terminate after length steps. Its own limit is 100.
func count(length string) physics.Settings {
	settings := rltest.Envs()[0].Settings()
	param.Resolve(map[string][]string{"length": {length}}, settings.Declare)
	return settings
}

// run returns the result without its times.
func run(t *testing.T, s rl.Session) rl.Result {
	t.Helper()
	result, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for i := range result.Episodes {
		result.Episodes[i].PlaySeconds, result.Episodes[i].TrainSeconds = 0, 0
	}
	return result
}

func column[Row, T any](rows []Row, of func(Row) T) (values []T) {
	for _, row := range rows {
		values = append(values, of(row))
	}
	return values
}

func envSeeds(episodes []rl.Episode) []int64 {
	return column(episodes, func(e rl.Episode) int64 { return e.EnvSeed })
}
