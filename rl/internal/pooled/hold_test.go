package pooled

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
)

// witnesses opens environments that check each hold against the steps that follow.
type witnesses struct {
	physics.Settings
	t           *testing.T
	kept, ended int // steps that a hold foretold, and holds that ended at their radius
}

func (w *witnesses) Open(ctx context.Context, maxSteps int) (physics.Env, error) {
	env, err := w.Settings.Open(ctx, maxSteps)
	return &witness{Env: physics.Limit(env, maxSteps), job: w}, err
}

type witness struct {
	physics.Env
	job                    *witnesses
	hold                   physics.Hold // with the steps that are left
	latest, origin, action []float64
}

func (w *witness) Anticipate(hold physics.Hold) {
	if hold.Steps == 0 {
		return
	}
	if w.hold.Steps > 0 {
		w.job.t.Error("the agent decided within a hold")
	}
	w.hold, w.origin, w.action = hold, w.latest, nil
	w.hold.Metric = slices.Clone(hold.Metric)
}

func (w *witness) Reset(seed int64) ([]float64, error) {
	observation, err := w.Env.Reset(seed)
	w.hold, w.latest = physics.Hold{}, slices.Clone(observation)
	return observation, err
}

func (w *witness) Step(action []float64) (physics.Outcome, error) {
	if w.hold.Steps == 0 {
		w.job.t.Error("a step lies in no hold")
	} else if w.action != nil {
		w.job.kept++
		if !slices.Equal(action, w.action) {
			w.job.t.Errorf("the action changed from %v to %v within a hold", w.action, action)
		}
	}
	outcome, err := w.Env.Step(action)
	w.action, w.latest = slices.Clone(action), slices.Clone(outcome.Observation)
	if w.hold.Steps--; w.hold.Steps > 0 && w.distance() > w.hold.Radius {
		w.hold.Steps, w.job.ended = 0, w.job.ended+1
	}
	return outcome, err
}

func (w *witness) distance() (distance float64) {
	gap := floats.SubTo(make([]float64, len(w.origin)), w.latest, w.origin)
	for row := range slices.Chunk(w.hold.Metric, len(gap)) {
		distance = math.Hypot(distance, floats.Dot(row, gap))
	}
	return distance
}

func TestAHoldSaysExactlyWhenTheAgentDecidesAgain(t *testing.T) {
	for _, pairs := range []string{"action_repeat=4", "action_repeat=4 alignment=0"} {
		agent, resolved := resolve(AC, pairs)
		if len(resolved.Faults) > 0 {
			t.Fatal(resolved.Faults)
		}
		i := slices.IndexFunc(physics.Builtin(), func(d physics.Definition) bool { return d.Name == "Pendulum-v1" })
		env := &witnesses{Settings: physics.Builtin()[i].Settings(), t: t}
		param.Resolve(nil, env.Declare)
		session := rl.Session{Env: env, Agent: agent, Episodes: 8, MaxSteps: 50, EvalEpisodes: 1, EvalEverySteps: 77}
		if _, err := session.Run(t.Context()); err != nil {
			t.Fatal(err)
		}
		if env.kept == 0 || env.ended == 0 {
			t.Errorf("%s: %d steps were foretold, and %d holds ended early; want some of each", pairs, env.kept, env.ended)
		}
	}
}
