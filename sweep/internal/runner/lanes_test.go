package runner

import (
	"context"
	"io"
	"testing"

	"rlsweep/physics"
	"rlsweep/rl/agents"
	"rlsweep/rl/rltest"
	"rlsweep/sweep/internal/plan"
)

// eager is Count, and tells how many steps it was asked to begin.
type eager struct {
	physics.Settings
	begun *int
}

type eagerEnv struct {
	physics.Env
	begun *int
}

func (e eager) Open(ctx context.Context, maxSteps int) (physics.Env, error) {
	env, err := e.Settings.Open(ctx, maxSteps)
	return eagerEnv{env, e.begun}, err
}

func (e eagerEnv) BeginStep([]float64) { *e.begun++ }

// A wrapper that hid its environment would cost only speed, which no other test sees.
func TestAJobsLanesStepTogetherThroughAllThatWrapsThem(t *testing.T) {
	env, begun := rltest.Envs()[0], 0
	env.Settings = func() physics.Settings { return eager{rltest.Envs()[0].Settings(), &begun} }
	todo := jobs(1, `{"env": "Count", "env.length": 5, "agent": "ppo", "envs": 4, "rollout_steps": 16, "episodes": 40}`, 0)
	summary, err := Run(t.Context(), t.TempDir(), todo, Options{
		Catalog: plan.Catalog{Agents: agents.Builtin(), Envs: []physics.Definition{env}}, Workers: 1, Log: io.Discard,
	})
	if err != nil || summary.Ran != 1 || begun != 200 {
		t.Errorf("%d of 200 steps were begun; %+v, %v", begun, summary, err)
	}
}
