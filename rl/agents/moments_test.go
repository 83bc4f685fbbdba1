package agents

import (
	"bytes"
	"context"
	"math"
	"reflect"
	"slices"
	"testing"

	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/arrays"
	"rlsweep/rl/internal/ppo"
)

// scaled standardises another environment's observations, as NormalizeObservation does.
type scaled struct{ physics.Settings }

type scaledEnv struct {
	physics.Env
	moments physics.Moments
	frozen  bool
	samples []float64
	stepped bool
}

func (s scaled) Open(ctx context.Context, maxSteps int) (physics.Env, error) {
	env, err := s.Settings.Open(ctx, maxSteps)
	e := &scaledEnv{Env: env}
	e.moments = e.Moments()[0]
	return e, err
}

func (e *scaledEnv) Moments() []physics.Moments {
	size := e.Spec().ObservationSize
	return []physics.Moments{{Name: "observations", Count: 1e-4, Mean: make([]float64, size), Variance: slices.Repeat([]float64{1}, size)}}
}

func (e *scaledEnv) SetMoments(moments []physics.Moments, frozen bool) {
	e.moments, e.frozen = physics.CloneMoments(moments)[0], frozen
}

func (e *scaledEnv) Samples() [][]float64 { return [][]float64{e.samples} }

func (e *scaledEnv) Reset(seed int64) ([]float64, error) {
	observation, err := e.Env.Reset(seed)
	e.samples, e.stepped = nil, false
	return e.scale(observation), err
}

func (e *scaledEnv) Step(action []float64) (physics.Outcome, error) {
	outcome, err := e.Env.Step(action)
	if e.stepped {
		e.samples = nil
	}
	outcome.Observation, e.stepped = e.scale(outcome.Observation), true
	return outcome, err
}

func (e *scaledEnv) scale(raw []float64) (observation []float64) {
	if !e.frozen {
		e.moments.Add(raw)
		e.samples = append(e.samples, raw...)
	}
	for i, x := range raw {
		observation = append(observation, (x-e.moments.Mean[i])/math.Sqrt(e.moments.Variance[i]+1e-8))
	}
	return observation
}

func scaledRun() setup {
	run, _ := subject{ppo.Definition, small.with(values{"envs": "3", "rollout_steps": "16"})}.in(cartPole)
	run.Env, run.EvalEpisodes = scaled{run.Env}, 2
	return run
}

func TestAJobsStatisticsCountEveryLaneAndNoEvaluation(t *testing.T) {
	run := scaledRun()
	run.EvalEvery = 4
	result := run.result(t)
	seen := 0
	for _, e := range result.Episodes {
		seen += e.Steps + 1
	}
	count, err := arrays.Find(result.Parameters, "env.observations.count", 1)
	if err != nil || math.Abs(count.Values[0]-float64(seen)) > 0.01 {
		t.Errorf("the statistics count %v of %d observations (%v)", count.Values, seen, err)
	}
}

func TestACheckpointPlaysItsEvaluationWithItsStatistics(t *testing.T) {
	run := scaledRun()
	result := run.result(t)
	env, _ := run.Env.Open(t.Context(), run.MaxSteps)
	env = physics.Limit(env, run.MaxSteps)
	job := rl.Job{Env: env.Spec(), Seed: run.Seed, Episodes: run.Episodes}
	agent := run.Agent.New(job)
	if err := rl.Restore(agent, env, result.Parameters); err != nil {
		t.Fatal(err)
	}
	played, err := rl.Evaluate(t.Context(), job, env, agent, run.EvalEpisodes)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range result.Evaluations[0].Episodes {
		if played[i].Return != want.Return {
			t.Errorf("episode %d returns %v, and did %v", i, played[i].Return, want.Return)
		}
	}
	inner, _ := physics.Find[*scaledEnv](env)
	if mean, _ := arrays.Find(result.Parameters, "env.observations.mean", 4); !slices.Equal(inner.moments.Mean, mean.Values) {
		t.Errorf("the mean has moved from %v to %v", mean.Values, inner.moments.Mean)
	}
}

func TestStatisticsAreTheSameHoweverAJobIsCutOrBatched(t *testing.T) {
	run := scaledRun()
	run.EvalEpisodes, run.EvalEverySteps = 1, 100
	unbroken := run.result(t)
	if !reflect.DeepEqual(run.resultAfterStops(t), unbroken) {
		t.Error("a job that was cut differs")
	}

	short, extended, k := run, run, newKeeper(t)
	short.Episodes, short.Keeper = 11, k
	short.result(t)
	extended.Resume = bytes.NewReader(k.kept[rl.Parting])
	if !reflect.DeepEqual(extended.result(t), unbroken) {
		t.Error("a job that went on from a shorter one differs")
	}

	run.Agent = oneByOne{run.Agent}
	if !reflect.DeepEqual(run.result(t), unbroken) {
		t.Error("a job whose lanes act one by one differs")
	}
}
