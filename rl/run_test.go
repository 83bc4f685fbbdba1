package rl_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"rlsweep/physics"
	"rlsweep/rl"
)

func TestAnAgentSeesEachStepAndItsEpisodeIsRecorded(t *testing.T) {
	agent := &probe{act: func(s *rl.Step) { s.Action[0] = 0.25 }}
	result := run(t, rl.Session{Env: count("3"), Agent: agent, Episodes: 2})
	if len(agent.observed) != 6 {
		t.Fatalf("the agent saw %d steps, want 6", len(agent.observed))
	}
	for i, s := range agent.observed {
		within := float64(i % 3)
		if s.Taken != i || s.Episode != i/3 || s.Observation[0] != within || s.Next[0] != within+1 || s.Reward != 0.25 || s.Terminated != (within == 2) {
			t.Errorf("step %d is %+v", i, s)
		}
	}
	got := result.Episodes[1]
	want := rl.Episode{Index: 1, EnvSeed: got.EnvSeed, Return: 0.75, Steps: 3, Terminated: true, Updates: 1, Trained: true, Stats: rl.Stats{"loss": 2}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// Stored rows name these seeds, so they may never change. The values are from an
// independent implementation of SHA-256 and PCG-DXSM.
func TestEnvSeedsDependOnSeedAndEpisodeAlone(t *testing.T) {
	want := []int64{1996900582, 1360733120, 2129710670}
	for _, s := range []rl.Session{
		{Env: count("1"), Agent: &probe{}, Seed: 7, Episodes: 3},
		{Env: count("9"), Agent: &probe{lanes: 2}, Seed: 7, Episodes: 3, EvalEpisodes: 1, EvalEvery: 1},
	} {
		if got := envSeeds(run(t, s).Episodes); !slices.Equal(got, want) {
			t.Errorf("env seeds %v, want %v", got, want)
		}
	}
}

func TestLanesTakeTurnsAndNumberEpisodesAsTheyStart(t *testing.T) {
	agent := &probe{lanes: 3}
	result := run(t, rl.Session{Env: count("2"), Agent: agent, Episodes: 4})
	got := column(agent.observed, func(s rl.Step) [2]int { return [2]int{s.Lane, s.Episode} })
	if want := [][2]int{{0, 0}, {1, 1}, {2, 2}, {0, 0}, {1, 1}, {2, 2}, {0, 3}, {0, 3}}; !slices.Equal(got, want) {
		t.Errorf("lanes and episodes %v, want %v", got, want)
	}
	returns := func(e rl.Episode) float64 { return e.Return }
	alone := run(t, rl.Session{Env: count("2"), Agent: &probe{}, Episodes: 4})
	if !slices.Equal(column(result.Episodes, returns), column(alone.Episodes, returns)) {
		t.Error("an episode's stream of actions depends on its lane")
	}
}

func TestTotalStepsLetsTheEpisodesUnderWayFinish(t *testing.T) {
	for _, test := range []struct{ totalSteps, lanes, episodes int }{{1, 1, 1}, {10, 1, 2}, {11, 1, 3}, {11, 2, 3}, {12, 2, 4}} {
		episodes := run(t, rl.Session{Env: count("5"), Agent: &probe{lanes: test.lanes}, TotalSteps: test.totalSteps}).Episodes
		if len(episodes) != test.episodes || slices.ContainsFunc(episodes, func(e rl.Episode) bool { return e.Steps != 5 }) {
			t.Errorf("%+v: got %+v", test, episodes)
		}
	}
}

func TestMaxStepsReplacesTheLimitUpOrDown(t *testing.T) {
	for _, test := range []struct {
		maxSteps, limit, steps int
		terminated, truncated  bool
	}{{0, 100, 100, false, true}, {10, 10, 10, false, true}, {150, 150, 150, true, true}, {200, 200, 150, true, false}} {
		agent := &probe{}
		e := run(t, rl.Session{Env: count("150"), Agent: agent, Episodes: 2, MaxSteps: test.maxSteps}).Episodes[1]
		if e.Steps != test.steps || e.Terminated != test.terminated || e.Truncated != test.truncated || agent.job.Env.MaxSteps != test.limit {
			t.Errorf("%+v: got %+v under a limit of %d", test, e, agent.job.Env.MaxSteps)
		}
	}
}

func TestMaxTrainSecondsStopsTrainingButNotPlay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		agent := &probe{
			act:   func(*rl.Step) { time.Sleep(time.Second) },
			train: func() rl.Stats { time.Sleep(2 * time.Second); return nil },
		}
		result, err := rl.Session{Env: count("1"), Agent: agent, Episodes: 4, MaxTrainSeconds: 3}.Run(t.Context())
		got := column(result.Episodes, func(e rl.Episode) [2]float64 { return [2]float64{e.PlaySeconds, e.TrainSeconds} })
		if want := [][2]float64{{1, 2}, {1, 2}, {1, 0}, {1, 0}}; err != nil || !slices.Equal(got, want) {
			t.Errorf("seconds of play and training %v, want %v; error %v", got, want, err)
		}
	})
}

func TestEvaluationLeavesTrainingAlone(t *testing.T) {
	plain := run(t, rl.Session{Env: count("2"), Agent: &probe{lanes: 2}, Episodes: 6})
	for every, want := range map[int][]int{0: {6}, 3: {3, 6}, 4: {4, 6}} {
		result := run(t, rl.Session{Env: count("2"), Agent: &probe{lanes: 2}, Episodes: 6, EvalEpisodes: 2, EvalEvery: every})
		if !reflect.DeepEqual(result.Episodes, plain.Episodes) {
			t.Errorf("evaluating every %d changes training", every)
		}
		if got := column(result.Evaluations, func(e rl.Evaluation) int { return e.AfterEpisodes }); !slices.Equal(got, want) {
			t.Fatalf("every %d: evaluated after %v, want %v", every, got, want)
		}
		first, last := result.Evaluations[0], result.Evaluations[len(want)-1]
		if last.AfterSteps != 12 || len(last.Episodes) != 2 || last.Episodes[0].Return < 12 {
			t.Errorf("every %d: the last evaluation is not the trained agent's greedy play: %+v", every, last)
		}
		if seeds := envSeeds(first.Episodes); !slices.Equal(seeds, envSeeds(last.Episodes)) || slices.Contains(envSeeds(plain.Episodes), seeds[0]) {
			t.Errorf("every %d: evaluations must share their seeds, and not with training", every)
		}
	}
}

func TestCheckpointsHoldTheTrainingDoneByThen(t *testing.T) {
	saved := map[int]float64{}
	s := rl.Session{Env: count("1"), Agent: &probe{}, Episodes: 5, CheckpointEvery: 2}
	s.Checkpoint = func(after int, arrays []rl.Array) error {
		saved[after] = arrays[0].Values[0]
		return nil
	}
	if last := run(t, s).Parameters[0].Values[0]; last != 5 || !reflect.DeepEqual(saved, map[int]float64{2: 2, 4: 4}) {
		t.Errorf("saved %v on the way and %v at the end", saved, last)
	}
	full := errors.New("disk full")
	s.Checkpoint = func(int, []rl.Array) error { return full }
	if _, err := s.Run(t.Context()); !errors.Is(err, full) {
		t.Errorf("got %v, want the checkpoint's error", err)
	}
}

func TestDivergenceNamesItsCauseAndKeepsEarlierEpisodes(t *testing.T) {
	inThird := func(action float64) func(*rl.Step) {
		return func(s *rl.Step) {
			if s.Episode == 2 {
				s.Action[0] = action
			}
		}
	}
	for _, test := range []struct {
		agent    *probe
		cause    string
		episodes int
	}{
		{&probe{act: inThird(math.NaN())}, "action is [NaN] in episode 2", 2},
		{&probe{act: inThird(math.MaxFloat64)}, "return is +Inf in episode 2", 2},
		{&probe{train: func() rl.Stats { return rl.Stats{"loss": math.Inf(1)} }}, "loss:+Inf", 0},
		{&probe{rounds: math.NaN(), train: func() rl.Stats { return nil }}, "array rounds", 5},
	} {
		result, err := rl.Session{Env: count("2"), Agent: test.agent, Episodes: 5}.Run(t.Context())
		if !errors.Is(err, rl.ErrDiverged) || !strings.Contains(err.Error(), test.cause) || len(result.Episodes) != test.episodes {
			t.Errorf("got %d episodes and %v, want %d and %q", len(result.Episodes), err, test.episodes, test.cause)
		}
	}
}

func TestCancellingStopsWithinAStep(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	agent := &probe{act: func(*rl.Step) { cancel() }}
	if _, err := (rl.Session{Env: count("50"), Agent: agent, Episodes: 5}).Run(ctx); !errors.Is(err, context.Canceled) || len(agent.observed) != 1 {
		t.Errorf("got %v after %d steps", err, len(agent.observed))
	}
}

// counted keeps count of the environments that are open.
type counted struct {
	physics.Settings
	opened, open int
}

type countedEnv struct {
	physics.Env
	of *counted
}

func (c *counted) Open(ctx context.Context, maxSteps int) (physics.Env, error) {
	c.opened, c.open = c.opened+1, c.open+1
	env, err := c.Settings.Open(ctx, maxSteps)
	return countedEnv{env, c}, err
}

func (e countedEnv) Close() error {
	e.of.open--
	return nil
}

func TestEveryEnvironmentIsClosedHoweverTheRunEnds(t *testing.T) {
	for ending, agent := range map[string]*probe{
		"success": {lanes: 3},
		"refusal": {refusal: errors.New("cannot act here")},
		"panic":   {lanes: 3, act: func(*rl.Step) { panic("as asked") }},
	} {
		env := &counted{Settings: count("1")}
		func() {
			defer func() { _ = recover() }()
			if _, err := (rl.Session{Env: env, Agent: agent, Episodes: 3, EvalEpisodes: 1}).Run(t.Context()); !errors.Is(err, agent.refusal) {
				t.Errorf("%s: %v", ending, err)
			}
		}()
		if env.opened == 0 || env.open != 0 {
			t.Errorf("%s: %d of %d environments are still open", ending, env.open, env.opened)
		}
	}
}
