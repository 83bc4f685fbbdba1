package dqn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"rlsweep/rl"
	"rlsweep/rl/internal/nn/nntest"
)

const cartPole = "CartPole-v1"

func newAgent(t *testing.T, settings string) (*agent, *rl.Step) {
	s := nntest.Session(t, Definition, cartPole, settings)
	return s.Agent.New(rl.Job{Env: s.Env.Spec()}).(*agent), &rl.Step{
		Rand:        rand.New(rand.NewPCG(1, 2)),
		Observation: make([]float64, 4),
		Action:      make([]float64, 1),
		Next:        make([]float64, 4),
	}
}

// play takes steps between random states, for random rewards.
func play(a *agent, step *rl.Step, steps int) {
	for range steps {
		for i := range step.Observation {
			step.Observation[i], step.Next[i] = step.Rand.NormFloat64(), step.Rand.NormFloat64()
		}
		step.Reward = 2 * step.Rand.NormFloat64()
		a.Act(step)
		a.Observe(step)
	}
}

func train(t *testing.T, a *agent) rl.Stats {
	stats, err := a.Train(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return stats
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	for _, name := range []string{"huber", "squared"} {
		a, step := newAgent(t, "hidden=5x4 activation=tanh batch_size=8 loss="+name)
		play(a, step, 8)
		loss := func() float64 {
			var sums totals
			a.addGradient(&sums, []int{0, 1, 2, 3, 4, 5, 6, 7})
			return sums.loss / 8
		}
		loss()
		nntest.CheckGradient(t, a.q.Values, a.q.Gradient, loss)
	}
}

func TestOnlyTerminationDropsTheNextValue(t *testing.T) {
	for _, c := range []struct {
		terminated, truncated bool
		want                  float64
	}{{false, false, 10}, {false, true, 10}, {true, false, 1}, {true, true, 1}} {
		a, step := newAgent(t, "gamma=0.9 init=orthogonal target_rate=0")
		a.target.Values[len(a.target.Values)-1] = 10 // the last bias; at the origin all else is zero
		step.Reward, step.Terminated, step.Truncated = 1, c.terminated, c.truncated
		a.Observe(step)
		if got := train(t, a)["bellman_error"]; got != c.want {
			t.Errorf("%+v: the target is %v", c, got)
		}
	}
}

func TestFindsTheValuesOfASmallChain(t *testing.T) {
	// In either state action 0 ends for a reward of 1. Action 1 leads from the
	// first to the second for nothing, and there ends for 4.
	a, step := newAgent(t, "hidden=16 gamma=0.5 lr=0.01 target_rate=0.1 capacity=4")
	states, want := [][]float64{{1, 0, 0, 0}, {0, 1, 0, 0}}, [][]float64{{1, 2}, {1, 4}}
	for i := range 1000 {
		step.Observation, step.Action[0], step.Next = states[i/2%2], float64(i%2), states[1]
		step.Reward, step.Terminated = []float64{1, 0, 1, 4}[i%4], i%4 != 1
		if a.Observe(step) {
			train(t, a)
		}
	}
	for s, state := range states {
		for action, got := range a.q.Predict(state) {
			if math.Abs(float64(got)-want[s][action]) > 0.05 {
				t.Errorf("Q(%d, %d) is %v, want %v", s, action, got, want[s][action])
			}
		}
	}
}

func TestTheReplayKeepsTheLatestSteps(t *testing.T) {
	r := newReplay(3, 1)
	for i := range 5 {
		x := float64(i)
		r.add(&rl.Step{Observation: []float64{x}, Action: []float64{x}, Next: []float64{-x}})
	}
	if !slices.Equal(slices.Concat(r.Row(0), r.Row(1), r.Row(2)), []float32{3, -3, 4, -4, 2, -2}) || r.steps[1].action != 4 {
		t.Errorf("the replay is %+v", r)
	}
}

func TestEpsilonSchedules(t *testing.T) {
	for _, c := range []struct {
		schedule string
		steps    int
		want     float64
	}{{"linear", 0, 0.9}, {"linear", 250, 0.7}, {"linear", 5000, 0.1}, {"exponential", 1000, 0.1 + 0.8/math.E}} {
		a, _ := newAgent(t, "eps_start=0.9 eps_end=0.1 eps_steps=1000 eps_schedule="+c.schedule)
		if got := a.epsilon(c.steps); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestLearnsCartPole(t *testing.T) {
	s := nntest.Session(t, Definition, cartPole, "")
	s.EvalEpisodes = 5
	if score := nntest.MeanReturn(nntest.Run(t, s, 8000).Evaluations[0].Episodes); score < 120 { // random play scores 22
		t.Errorf("the greedy policy scores %v", score)
	}
}

func TestEveryKeyChangesTheOutcome(t *testing.T) {
	nntest.CheckEveryKeyMatters(t, Definition, cartPole, "hidden=8 batch_size=8 eps_steps=100",
		"hidden=9 activation=tanh output_activation=tanh init=orthogonal lr=0.02 lr_schedule=linear adam_epsilon=0.01 weight_decay=0.1 "+
			"max_grad_norm=0.1 envs=2 gamma=0.9 loss=squared capacity=100 batch_size=9 learning_starts=100 train_every=2 "+
			"gradient_steps=2 target_every=5 target_rate=1 eps_start=0.2 eps_end=0.5 eps_schedule=linear eps_steps=300")
}

func TestAWildRateIsDivergence(t *testing.T) {
	s := nntest.Session(t, Definition, cartPole, "lr=1e30")
	s.TotalSteps = 500
	if _, err := s.Run(t.Context()); !errors.Is(err, rl.ErrDiverged) {
		t.Errorf("got %v", err)
	}
}

func TestTrainingStopsWithItsContext(t *testing.T) {
	a, step := newAgent(t, "gradient_steps=1e15")
	play(a, step, 10)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := a.Train(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestPlayAndTrainingAllocateNothing(t *testing.T) {
	a, step := newAgent(t, "capacity=10 eps_start=0.5")
	if allocations := testing.AllocsPerRun(5, func() { play(a, step, 10); train(t, a) }); allocations > 0 {
		t.Errorf("a round makes %v allocations", allocations)
	}
}

func BenchmarkRLZoo(b *testing.B) {
	const settings = "hidden=256x256 lr=6.3e-4 batch_size=128 learning_starts=0 train_every=4 gradient_steps=4 " +
		"target_every=250 target_rate=1 eps_schedule=linear eps_start=1 eps_end=0.1 eps_steps=12000"
	nntest.Report(b, nntest.Session(b, Definition, "LunarLander-v3", settings), 3000)
}

func TestAForbiddenActionGivesNoValueToTheStepBefore(t *testing.T) {
	a, step := newAgent(t, "gamma=0.9 init=orthogonal target_rate=0")
	a.target.Values[len(a.target.Values)-1] = 10 // the last action's bias
	step.Reward, step.NextMask = 1, []bool{true, false}
	a.Observe(step)
	if got := train(t, a)["bellman_error"]; got != 1 {
		t.Errorf("the target is %v", got)
	}
}
