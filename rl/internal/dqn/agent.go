// Package dqn is deep Q-learning with a replay and a target network.
// docs/networks.md has the equations.
//
// The agent acts ε-greedily on one network, and stores each step in a ring (replay.go). A round
// of training draws minibatches from the ring, and moves Q towards the reward plus the target
// network's best allowed value of the next state. That value is kept with the step until the
// target network next moves, which saves most of its forward passes.
package dqn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/linalg"
	"rlsweep/rl/internal/nn"
)

type agent struct {
	*settings
	job   rl.Job
	clock nn.Clock

	q, target *nn.Network
	version   int // of the target network, from 1
	adam      *nn.Adam
	replay    replay
	rng       *rand.Rand // draws minibatches

	values           []float64  // of each action, at one state
	greedy           []*rl.Step // those of a batch that do not explore
	rows, stale      []int
	inputs, gradient nn.Batch
	stats            rl.Stats
}

func (s *settings) New(job rl.Job) rl.Agent {
	env := job.Env
	a := &agent{
		settings: s,
		job:      job,
		q:        s.network.New(env.ObservationSize, env.Actions),
		target:   s.network.New(env.ObservationSize, env.Actions),
		version:  1,
		replay:   newReplay(s.Capacity, env.ObservationSize),
		rng:      job.Rand("minibatches", 0),
		values:   make([]float64, env.Actions),
		rows:     make([]int, s.BatchSize),
		stats:    rl.Stats{},
	}
	s.network.Initialise(a.q, 1, job.Rand("q weights", 0))
	copy(a.target.Values, a.q.Values)
	a.adam = s.network.NewAdam(a.q.Parameters)
	return a
}

func (a *agent) Act(step *rl.Step) {
	if !a.explore(step) {
		a.Greedy(step)
	}
}

// explore now and then picks an action at random, and reports whether it did.
func (a *agent) explore(step *rl.Step) bool {
	random := step.Rand.Float64() < a.epsilon(step.Taken)
	if random {
		step.Action[0] = float64(discrete.Uniform(len(a.values), step.Mask, step.Rand))
	}
	return random
}

func (a *agent) Greedy(step *rl.Step) { a.exploit(step, a.q.Predict(step.Observation)) }

func (a *agent) exploit(step *rl.Step, values []float32) {
	linalg.Widen(a.values, values)
	discrete.Forbid(a.values, step.Mask)
	step.Action[0] = float64(discrete.Argmax(a.values, step.Rand))
}

func (a *agent) Observe(step *rl.Step) bool {
	a.clock.Tick(step)
	a.replay.add(step)
	seen := a.replay.Added()
	if a.MovesTargetAfter(seen) {
		a.target.MoveTowards(a.q, a.TargetRate)
		a.version++
	}
	return a.TrainsAfter(seen)
}

// totals are sums over a round's steps.
type totals struct{ loss, bellmanError, value float64 }

func (a *agent) Train(ctx context.Context) (rl.Stats, error) {
	left := a.clock.Left(a.job)
	var sums totals
	for range a.GradientSteps {
		a.replay.Draw(a.rows, a.rng)
		for chunk := range slices.Chunk(a.rows, nn.Chunk) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			a.addGradient(&sums, chunk)
		}
		if err := a.network.Step(left, a.adam); err != nil {
			return nil, err
		}
	}
	visits := float64(a.GradientSteps) * float64(a.BatchSize)
	a.stats["loss"] = sums.loss / visits
	a.stats["bellman_error"] = sums.bellmanError / visits
	a.stats["mean_q"] = sums.value / visits
	a.stats["epsilon"] = a.epsilon(a.replay.Added())
	a.stats["model_size"] = float64(len(a.q.Values))
	a.network.ReportRate(a.stats, left)
	return a.stats, nil
}

// addGradient differentiates those rows' part in the minibatch's mean of
//
//	loss(Q(s, a) − reward − γ·max Q_target(s′, ·)),  the last term absent after termination.
//
// The maximum is over the actions that s′ allows.
func (a *agent) addGradient(sums *totals, rows []int) {
	r := &a.replay
	a.valueNextStates(rows)
	r.Gather(&a.inputs, rows, 0, r.width)
	values := a.q.Forward(a.inputs)

	a.gradient.Resize(values.Rows, values.Cols)
	clear(a.gradient.Data)
	for k, i := range rows {
		step := r.steps[i]
		value, target := float64(values.Row(k)[step.action]), step.reward+float64(a.gamma*float64(step.nextValue))
		loss, slope := a.penalise(value - target)
		a.gradient.Row(k)[step.action] = float32(slope / float64(a.BatchSize))
		sums.loss += loss
		sums.bellmanError += math.Abs(value - target)
		sums.value += value
	}
	a.q.Backward(a.gradient)
}

// valueNextStates brings those rows' nextValue up to date. A step that is drawn
// again before the target network moves is not valued again.
func (a *agent) valueNextStates(rows []int) {
	r := &a.replay
	a.stale = a.stale[:0]
	for _, i := range rows {
		if step := &r.steps[i]; !step.terminated && step.valuedBy != a.version {
			step.valuedBy, a.stale = a.version, append(a.stale, i)
		}
	}
	r.Gather(&a.inputs, a.stale, r.width, r.width)
	values := a.target.Forward(a.inputs)
	for k, i := range a.stale {
		discrete.Forbid(values.Row(k), r.nextMasks.At(i))
		r.steps[i].nextValue = slices.Max(values.Row(k))
	}
}

// penalise returns miss²/2 and its slope, which Huber's loss keeps within ±1.
func (a *agent) penalise(miss float64) (loss, slope float64) {
	slope = miss
	if a.huber {
		slope = max(-1, min(miss, 1))
	}
	return float64(slope * (miss - float64(slope/2))), slope
}

func (a *agent) Save() []rl.Array { return nn.Save(a.q.Tensors("q")) }

func (a *agent) Load(saved []rl.Array) error { return nn.Load(a.q.Tensors("q"), saved) }
