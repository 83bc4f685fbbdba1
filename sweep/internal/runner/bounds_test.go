package runner

import (
	"context"
	"strings"
	"testing"

	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/rltest"
	"rlsweep/sweep/internal/plan"
)

// endless is Count without its step limit.
type endless struct{ physics.Settings }

func (e endless) Spec() physics.Spec {
	spec := e.Settings.Spec()
	spec.MaxSteps = 0
	return spec
}

func (e endless) Open(ctx context.Context, maxSteps int) (physics.Env, error) {
	env, err := e.Settings.Open(ctx, maxSteps)
	return endlessEnv{env, e.Spec()}, err
}

type endlessEnv struct {
	physics.Env
	spec physics.Spec
}

func (e endlessEnv) Spec() physics.Spec { return e.spec }

// playBounded runs a session with one evaluation, and gives its warnings.
func playBounded(t *testing.T, params string, agent func(rl.Settings) rl.Settings, memory float64) (rl.Result, string, error) {
	env := rltest.Envs()[0]
	env.Settings = func() physics.Settings { return endless{rltest.Envs()[0].Settings()} }
	setup, err := plan.Catalog{Agents: rltest.Agents(), Envs: []physics.Definition{env}}.Restore(`{"env": "Count", "agent": "echo", ` + params + `}`)
	if err != nil {
		t.Fatal(err)
	}
	var warnings strings.Builder
	s := setup.Session
	s.EvalEpisodes = 1
	s.Env = &bounds{Settings: s.Env, agent: agent(s.Agent), evaluates: true, memory: memory, warn: func(text string) { warnings.WriteString(text) }}
	result, err := s.Run(t.Context())
	return result, warnings.String(), err
}

func asItIs(s rl.Settings) rl.Settings { return s }

func TestOnlyEvaluationsWithoutALimitAreTruncated(t *testing.T) {
	result, warnings, err := playBounded(t, `"episodes": 1, "env.length": 40000`, asItIs, 1e9)
	if err != nil {
		t.Fatal(err)
	}
	trained, evaluated := result.Episodes[0], result.Evaluations[0].Episodes[0]
	if trained.Steps != 40000 || evaluated.Steps != GreedySteps || !evaluated.Truncated || !strings.Contains(warnings, "truncated after 30000 steps; set max_steps") {
		t.Errorf("got %+v, %+v and %q", trained, evaluated, warnings)
	}
	result, warnings, err = playBounded(t, `"episodes": 1, "env.length": 40000, "max_steps": 50000`, asItIs, 1e9)
	if err != nil || warnings != "" || result.Evaluations[0].Episodes[0].Steps != 40000 {
		t.Errorf("with max_steps: %+v, %q, %v", result, warnings, err)
	}
}

func TestATrainingEpisodeThatNeverEndsFailsItsJob(t *testing.T) {
	_, warnings, err := playBounded(t, `"total_steps": 10, "env.length": 2000000`, asItIs, 1e9)
	if err == nil || !strings.Contains(err.Error(), "set max_steps") || !strings.Contains(warnings, "passed 1000 steps; set max_steps") {
		t.Errorf("got %v, and the warnings %q", err, warnings)
	}
}

// hoarder claims a kilobyte for each step.
type hoarder struct{ rl.Settings }

func (hoarder) Estimate(job rl.Job) rl.Estimate {
	_, steps := job.ExpectedSize()
	return rl.Estimate{Bytes: 1000 * steps}
}

func TestAJobThatOutgrowsTheMemoryFails(t *testing.T) {
	hoarding := func(s rl.Settings) rl.Settings { return hoarder{s} }
	for _, test := range []struct {
		params string
		agent  func(rl.Settings) rl.Settings
		fits   bool
	}{
		{`"total_steps": 50000, "env.length": 1`, asItIs, false},
		{`"total_steps": 50000, "env.length": 500`, asItIs, true},
		{`"episodes": 2, "env.length": 900`, hoarding, false},
		{`"episodes": 2, "env.length": 300`, hoarding, true},
	} {
		if _, _, err := playBounded(t, test.params, test.agent, mebibyte); (err == nil) != test.fits || err != nil && !strings.Contains(err.Error(), "outgrown the 1 MiB") {
			t.Errorf("%s: %v", test.params, err)
		}
	}
}
