package agents

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
)

// doors is a task of three doors, of which a random one is locked at each step. It observes
// which, and pays a door's number. With parts, an action opens so many doors at once.
type doors struct {
	parts   int
	lockAll bool

	rng    *rand.Rand
	locked int
}

func (*doors) Declare(*param.Set) {}
func (*doors) Close() error       { return nil }

func (d *doors) Open(context.Context, int) (physics.Env, error) { return new(*d), nil }

func (d *doors) Spec() physics.Spec {
	spec := physics.Spec{Name: "Doors", ObservationSize: 1, Actions: 3, MaxSteps: 10}
	if d.parts > 0 {
		spec.Actions, spec.Choices = 0, slices.Repeat([]int{3}, d.parts)
		spec.Low, spec.High = make([]float64, d.parts), slices.Repeat([]float64{2}, d.parts)
	}
	return spec
}

func (d *doors) Reset(seed int64) ([]float64, error) {
	d.rng = rand.New(rand.NewPCG(uint64(seed), 0))
	return d.lock(), nil
}

func (d *doors) lock() []float64 {
	d.locked = d.rng.IntN(3)
	return []float64{float64(d.locked - 1)}
}

func (d *doors) Mask() []bool {
	mask := slices.Repeat([]bool{!d.lockAll}, 3)
	mask[d.locked] = false
	return slices.Repeat(mask, max(1, d.parts))
}

func (d *doors) Step(action []float64) (physics.Outcome, error) {
	for _, door := range action {
		if int(max(0, min(door+0.5, 2))) == d.locked {
			return physics.Outcome{}, errors.New("a locked door was tried")
		}
	}
	return physics.Outcome{Reward: action[0], Observation: d.lock()}, nil
}

// unaided fails the test if an agent picks a forbidden action, which the loop would mend.
type unaided struct {
	rl.Settings
	t *testing.T
}

type unaidedAgent struct {
	rl.Agent
	t *testing.T
}

func (u unaided) New(job rl.Job) rl.Agent { return unaidedAgent{u.Settings.New(job), u.t} }

func (u unaidedAgent) Act(step *rl.Step)    { u.check(step, u.Agent.Act) }
func (u unaidedAgent) Greedy(step *rl.Step) { u.check(step, u.Agent.Greedy) }

func (u unaidedAgent) check(step *rl.Step, choose func(*rl.Step)) {
	choose(step)
	if step.Mask == nil || !step.Allows(int(step.Action[0])) {
		u.t.Fatalf("step %d takes %v under the mask %v", step.Taken, step.Action, step.Mask)
	}
}

// at prepares a small agent's run in a test's own environment.
func (s subject) at(env physics.Settings, more values) (run setup, ok bool) {
	given, agent := map[string][]string{}, s.Settings()
	for key, text := range s.given.with(small).with(more) {
		given[key] = []string{text}
	}
	run.Resolved = param.Resolve(given, func(p *param.Set) { agent.Declare(p, env.Spec()) })
	run.Session = rl.Session{Env: env, Agent: agent, Seed: 1, Episodes: 30, EvalEpisodes: 5}
	return run, len(run.Faults) == 0 && agent.Check(env.Spec()) == nil
}

func TestDiscreteAgentsPickOnlyAllowedActionsAndLearnTheBest(t *testing.T) {
	forEachSubject(t, func(t *testing.T, s subject) {
		run, ok := s.at(&doors{}, values{"lr": "0.01", "gamma": "0.5", "clip": "0.2", "capacity": "150"})
		if !ok {
			return
		}
		run.Agent, run.Episodes = unaided{run.Agent, t}, 60
		var sum float64
		for _, e := range run.result(t).Evaluations[0].Episodes {
			sum += e.Return
		}
		// The best policy earns 5/3 a step, and a random one 1.
		learns := s.Name != randomDefinition.Name && s.Name != "controller"
		if perStep := sum / 50; learns && perStep < 1.35 {
			t.Errorf("it earns %v a step", perStep)
		}
	})
}

func TestNoAgentMakesAForbiddenChoiceInAnActionOfSeveral(t *testing.T) {
	forEachSubject(t, func(t *testing.T, s subject) {
		if run, ok := s.at(&doors{parts: 2}, values{"envs": "3"}); ok {
			run.Episodes = 8
			run.result(t)
		}
	})
}

func TestAMaskThatAllowsNothingFailsTheJob(t *testing.T) {
	run, _ := subject{Definition: randomDefinition}.at(&doors{lockAll: true}, nil)
	if _, err := run.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "allows nothing") {
		t.Errorf("the error is %v", err)
	}
}

// resultAfterStops stops the session between two steps again and again, and resumes it.
func (s setup) resultAfterStops(t *testing.T) rl.Result {
	random := rand.New(rand.NewPCG(7, 7))
	for {
		ctx, cancel := context.WithCancel(t.Context())
		k, left := newKeeper(t), 12+random.IntN(50)
		k.due = func() bool {
			if left--; left == 0 {
				cancel()
			}
			return left == 0
		}
		s.Keeper = k
		result, err := s.Run(ctx)
		cancel()
		if err == nil {
			return timeless(result)
		} else if !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		s.Resume = bytes.NewReader(k.kept[rl.Due])
	}
}

func TestAJobWithMasksResumesToTheSameBits(t *testing.T) {
	forEachSubject(t, func(t *testing.T, s subject) {
		run, ok := s.at(&doors{}, values{"envs": "3", "rollout_steps": "16"})
		if run.EvalEpisodes = 1; ok && !reflect.DeepEqual(run.result(t), run.resultAfterStops(t)) {
			t.Error("the results differ")
		}
	})
}
