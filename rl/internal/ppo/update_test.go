package ppo

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/nn/nntest"
)

const cartPole, pendulum, continuousLander = "CartPole-v1", "InvertedPendulum-v5", "LunarLanderContinuous-v3"

func newAgent(t *testing.T, env, settings string) (*agent, *rl.Step) {
	s := nntest.Session(t, Definition, env, settings)
	spec := s.Env.Spec()
	return s.Agent.New(rl.Job{Env: spec}).(*agent), &rl.Step{
		Rand:        rand.New(rand.NewPCG(1, 2)),
		Observation: make([]float64, spec.ObservationSize),
		Action:      make([]float64, spec.ActionSize()),
		Next:        make([]float64, spec.ObservationSize),
	}
}

// fillRollout plays at random states for random rewards.
func fillRollout(a *agent, step *rl.Step) {
	for full := false; !full; full = a.Observe(step) {
		for i := range step.Observation {
			step.Observation[i] = step.Rand.NormFloat64()
		}
		step.Reward = step.Rand.NormFloat64()
		a.Act(step)
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, env := range []string{cartPole, continuousLander} {
		t.Run(env, func(t *testing.T) {
			a, step := newAgent(t, env, "hidden=5x4 init=uniform rollout_steps=12 entropy_weight=0.3 value_weight=0.7")
			fillRollout(a, step)
			for i := range a.rollout.steps {
				a.order = append(a.order, i)
				a.rollout.steps[i].logProb += []float64{-0.5, -0.1, 0.1, 0.5}[i%4]
				a.rollout.steps[i].target = step.Rand.NormFloat64()
			}
			loss := func() float64 {
				u := update{policyEpochs: 1}
				if err := a.addGradients(t.Context(), &u, a.order); err != nil {
					t.Fatal(err)
				}
				if u.policy.clipped == 0 || u.policy.clipped > 6 {
					t.Fatalf("%v steps are clipped, of the 6 that might be", u.policy.clipped)
				}
				return a.report(&u)["loss"]
			}
			check := func(values, gradient []float32) {
				clear(gradient)
				loss()
				nntest.CheckGradient(t, values, gradient, loss)
			}
			check(a.policy.Values, a.policy.Gradient)
			check(a.value.Values, a.value.Gradient)
			if g, ok := a.actions.(*gaussian); ok {
				check(g.logStd.Values, g.logStd.Gradient)
			}
		})
	}
}

func TestGaussianMatchesClosedForms(t *testing.T) {
	g := newGaussian([]float64{-1, -1}, []float64{1, 1}, -0.5)
	g.logStd.Values[1] = 0.25
	g.set([]float32{0.5, -2})
	s0, s1 := math.Exp(-0.5), math.Exp(0.25)
	density := func(x, mean, s float64) float64 {
		return math.Exp(-(x-mean)*(x-mean)/(2*s*s)) / (s * math.Sqrt(2*math.Pi))
	}
	checkNear(t, "the log-probability", g.logProb([]float64{0.1, 0.3}), math.Log(density(0.1, 0.5, s0)*density(0.3, -2, s1)), 1e-12)
	checkNear(t, "the entropy", g.entropy(), math.Log(2*math.Pi*math.E*s0*s1), 1e-12)

	const draws = 20000
	rng, action, surprise := rand.New(rand.NewPCG(1, 2)), make([]float64, 2), 0.0
	for range draws {
		g.sample(action, rng)
		surprise -= g.logProb(action) / draws
	}
	checkNear(t, "the samples' mean surprise", surprise, g.entropy(), 0.03)
}

func TestCategoricalMatchesClosedForms(t *testing.T) {
	c := newCategorical(3)
	c.set([]float32{1, 1 + math.Ln2, -2000})
	checkNear(t, "the log-probability", c.logProb([]float64{1}), math.Log(2.0/3), 1e-6)
	checkNear(t, "the entropy", c.entropy(), math.Log(3)-2*math.Ln2/3, 1e-6)
}

func TestActionsAreBoundedButLearntAsDrawn(t *testing.T) {
	a, step := newAgent(t, continuousLander, "log_std=10")
	a.Act(step)
	a.Observe(step)
	if sent, kept := step.Action[0], a.rollout.action(0)[0]; math.Abs(sent) != 1 || math.Abs(kept) <= 1 {
		t.Errorf("the environment got %v, and the rollout %v", sent, kept)
	}
}

func TestOnlyTerminationDropsTheNextValue(t *testing.T) {
	for _, c := range []struct {
		terminated, truncated bool
		want                  float64
	}{{false, false, 10}, {false, true, 10}, {true, false, 1}, {true, true, 1}} {
		a, step := newAgent(t, cartPole, "gamma=0.9 rollout_steps=1")
		a.value.Values[len(a.value.Values)-1] = 10 // the last bias, and so the value at the origin
		step.Observation[0], step.Reward, step.Terminated, step.Truncated = 3, 1, c.terminated, c.truncated
		a.Observe(step)
		a.order = []int{0}
		if err := a.setTargets(t.Context()); err != nil {
			t.Fatal(err)
		}
		checkNear(t, "the target", a.rollout.steps[0].target, c.want, 1e-12)
	}
}

func TestReturnsKeepLanesAndEpisodesApart(t *testing.T) {
	r := newRollout(physics.Spec{}, 2, 0)
	r.steps = []record{
		{lane: 0, reward: 1},
		{lane: 1, reward: 2, truncated: true},
		{lane: 0, reward: 3, value: 7, terminated: true},
		{lane: 1, reward: 4, value: 1000},
		{lane: 0, reward: 5, value: 1000},
		{lane: 1, reward: 6, value: 16},
	}
	r.setReturns(0.5, 0.25, func(i int) float64 { return 20 * float64(i) })
	for i, want := range []float64{1 + (0.75*7+0.25*3)/2, 2 + 10, 3, 4 + (0.75*16+0.25*56)/2, 5 + 40, 6 + 50} {
		checkNear(t, "a return", r.steps[i].target, want, 0)
	}
}

func TestMonteCarloReturnsAreStandardisedRewardsAlone(t *testing.T) {
	a, step := newAgent(t, cartPole, "returns=monte_carlo gamma=1 rollout_steps=3")
	step.Reward = 5
	for i := range 3 {
		step.Observation[0] = float64(i)
		a.Observe(step)
		a.order = append(a.order, i)
	}
	if err := a.setTargets(t.Context()); err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{1, 0, -1} {
		checkNear(t, "a return", a.rollout.steps[i].target, want, 1e-6)
	}
}

func TestTheDivergenceLimitStopsOnlyThePolicy(t *testing.T) {
	train := func(settings string) *agent {
		a, step := newAgent(t, pendulum, "batch_size=0 rollout_steps=50 max_grad_norm=0 value_epochs=9 "+settings)
		fillRollout(a, step)
		if _, err := a.Train(t.Context()); err != nil {
			t.Fatal(err)
		}
		return a
	}
	stopped, once := train("epochs=9 target_kl=1e-12"), train("epochs=1")
	if !slices.Equal(stopped.policy.Values, once.policy.Values) || !slices.Equal(stopped.value.Values, once.value.Values) {
		t.Error("a policy stopped after one epoch differs from one that had only one")
	}
	if slices.Max(stopped.policy.Gradient) != 0 {
		t.Error("the refused step's gradient was left for the next update")
	}
}

func TestTrainingStopsWithItsContext(t *testing.T) {
	a, step := newAgent(t, cartPole, "epochs=1e15")
	fillRollout(a, step)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := a.Train(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestPlayAndTrainingAllocateNothing(t *testing.T) {
	a, step := newAgent(t, pendulum, "rollout_steps=100 epochs=2")
	allocations := testing.AllocsPerRun(5, func() {
		fillRollout(a, step)
		if _, err := a.Train(t.Context()); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 0 {
		t.Errorf("a round makes %v allocations", allocations)
	}
}

func checkNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
