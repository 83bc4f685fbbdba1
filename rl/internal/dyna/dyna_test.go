package dyna

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
)

// task is an environment made of a function. Its state is its observation.
type task struct {
	spec  physics.Spec
	start func(rng *rand.Rand) []float64
	step  func(state, action []float64) physics.Outcome

	state []float64
}

func (*task) Declare(*param.Set)   {}
func (k *task) Spec() physics.Spec { return k.spec }
func (*task) Close() error         { return nil }

func (k *task) Open(context.Context, int) (physics.Env, error) {
	instance := *k
	return &instance, nil
}

func (k *task) Reset(seed int64) ([]float64, error) {
	k.state = k.start(rand.New(rand.NewPCG(uint64(seed), 0)))
	return k.state, nil
}

func (k *task) Step(action []float64) (physics.Outcome, error) {
	outcome := k.step(k.state, action)
	k.state = outcome.Observation
	return outcome, nil
}

func builtin(name string) physics.Settings {
	all := physics.Builtin()
	env := all[slices.IndexFunc(all, func(d physics.Definition) bool { return d.Name == name })].Settings()
	param.Resolve(nil, env.Declare)
	return env
}

// session prepares a run of a small agent. The pairs are further keys and their values.
func session(t testing.TB, env physics.Settings, episodes int, pairs ...string) rl.Session {
	given := map[string][]string{"max_nystrom": {"100"}, "starts": {"400"}}
	for pair := range slices.Chunk(pairs, 2) {
		given[pair[0]] = pair[1:]
	}
	agent := Definition.Settings()
	if faults := param.Resolve(given, func(p *param.Set) { agent.Declare(p, env.Spec()) }).Faults; len(faults) > 0 {
		t.Fatal(faults)
	}
	return rl.Session{Env: env, Agent: agent, Seed: 1, Episodes: episodes, EvalEpisodes: 10}
}

// score returns the mean greedy return after training.
func score(t *testing.T, s rl.Session) (mean float64) {
	t.Helper()
	result, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range result.Evaluations[0].Episodes {
		mean += e.Return / float64(s.EvalEpisodes)
	}
	return mean
}

func TestItLearnsInAHandfulOfEpisodes(t *testing.T) {
	for _, c := range []struct {
		env      string
		episodes int
		bar      float64
	}{
		{"Pendulum-v1", 10, -400},            // random play scores −1200
		{"MountainCarContinuous-v0", 10, 80}, // standing still scores 0
		{"LunarLander-v3", 20, 50},           // random play scores −180
	} {
		if got := score(t, session(t, builtin(c.env), c.episodes)); got < c.bar {
			t.Errorf("%s: %.0f after %d episodes, want %.0f", c.env, got, c.episodes, c.bar)
		}
	}
}

func anywhere(rng *rand.Rand) []float64 { return []float64{2*rng.Float64() - 1} }

// corridor has five cells, seen one-hot, and pays 1 on leaving the last.
func corridor() *task {
	cell := func(i int) []float64 {
		state := make([]float64, 5)
		state[max(0, min(i, 4))] = 1
		return state
	}
	return &task{
		spec:  physics.Spec{ObservationSize: 5, Actions: 2, MaxSteps: 30},
		start: func(*rand.Rand) []float64 { return cell(0) },
		step: func(state, action []float64) physics.Outcome {
			to := slices.Index(state, 1) + 2*int(action[0]) - 1
			return physics.Outcome{Observation: cell(to), Reward: float64(to / 5), Terminated: to == 5}
		},
	}
}

func TestOddTasksAreLearned(t *testing.T) {
	for name, c := range map[string]struct {
		*task
		bar float64
	}{
		"discrete observations": {corridor(), 1},
		"a constant observation": {&task{
			spec:  physics.Spec{ObservationSize: 2, Actions: 7, MaxSteps: 10},
			start: func(*rand.Rand) []float64 { return []float64{3, 0} },
			step: func(state, action []float64) physics.Outcome {
				return physics.Outcome{Observation: state, Reward: -math.Abs(action[0] - 5)}
			},
		}, 0},
		"episodes of one step": {&task{
			spec:  physics.Spec{ObservationSize: 1, Actions: 2},
			start: anywhere,
			step: func(state, action []float64) physics.Outcome {
				return physics.Outcome{Observation: state, Reward: math.Copysign(1, state[0]*(action[0]-0.5)), Terminated: true}
			},
		}, 0.75},
		"slow episodes that are cut after three steps": {&task{
			spec:  physics.Spec{ObservationSize: 1, Actions: 2, MaxSteps: 3},
			start: anywhere,
			step: func(state, action []float64) physics.Outcome {
				return physics.Outcome{Observation: []float64{state[0] + 0.001}, Reward: action[0]}
			},
		}, 3},
		"no reward": {&task{
			spec:  physics.Spec{ObservationSize: 1, Low: []float64{-1}, High: []float64{1}, MaxSteps: 10},
			start: anywhere,
			step: func(state, action []float64) physics.Outcome {
				return physics.Outcome{Observation: []float64{state[0] + action[0]}}
			},
		}, 0},
	} {
		if got := score(t, session(t, c.task, 60, "horizon", "4", "starts", "80")); got < c.bar-1e-9 {
			t.Errorf("%s: it scores %g, want %g", name, got, c.bar)
		}
	}
}

func TestASmallRewardOnTopOfABonusForLivingIsFollowed(t *testing.T) {
	slider := &task{
		spec:  physics.Spec{ObservationSize: 1, Low: []float64{-1}, High: []float64{1}, MaxSteps: 100},
		start: func(rng *rand.Rand) []float64 { return []float64{0.1 * anywhere(rng)[0]} },
		step: func(state, action []float64) physics.Outcome {
			x := 1.4*state[0] + 0.5*action[0]
			return physics.Outcome{Observation: []float64{x}, Reward: 10 - math.Abs(x-0.4), Terminated: math.Abs(x) > 1}
		},
	}
	s := session(t, slider, 15)
	if a, _ := trained(t, s); !a.balancing {
		t.Error("it does not count as balancing")
	}
	if got := score(t, s); got < 980 {
		t.Errorf("it scores %.0f, and staying at the start 960", got)
	}
}

func TestNumbersTooLargeForItAreADivergence(t *testing.T) {
	for _, outcome := range []physics.Outcome{{Observation: []float64{1e300}}, {Observation: []float64{1}, Reward: 1e300}} {
		env := &task{
			spec:  physics.Spec{ObservationSize: 1, Actions: 2, MaxSteps: 30},
			start: anywhere,
			step:  func(_, _ []float64) physics.Outcome { return outcome },
		}
		if _, err := session(t, env, 3).Run(t.Context()); !errors.Is(err, rl.ErrDiverged) {
			t.Errorf("%+v gives %v", outcome, err)
		}
	}
}

func TestARefusalNamesAnotherAgent(t *testing.T) {
	for cause, env := range map[string]physics.Spec{
		"bounded actions":      {ObservationSize: 3, Low: []float64{-1}, High: []float64{math.Inf(1)}},
		"observations":         {ObservationSize: mostObservations + 1, Actions: 2},
		"discrete actions":     {ObservationSize: 3, Actions: mostChoices + 1},
		"dimensions of action": {ObservationSize: 3, Low: make([]float64, 17), High: make([]float64, 17)},
		"one choice":           {ObservationSize: 3, Choices: []int{2, 2}, Low: []float64{0, 0}, High: []float64{1, 1}},
	} {
		err := Definition.Settings().Check(env)
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "ppo") {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}
