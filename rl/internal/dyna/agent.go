// Package dyna is the agent kernel-dyna. It learns a model of the task from real steps,
// and its policy from steps that it imagines in that model, so it needs few real ones.
//
// Real episodes are played by the actor alone (play.go), and go into a replay (replay.go).
// After an episode, or later on after several, comes a round, unless the returns show
// that there is nothing left to learn (record.go):
//
//  1. The model is fitted afresh to the replay (model.go). It has three kernel regressions:
//     how the state changes (dynamics.go), what a step pays (reward.go), and the odds of an
//     ending and of each observation that is only ever 0 or 1 (events.go).
//  2. The actor is improved by policy iteration in the model (improve.go). From each of
//     several hundred states it tries a few first actions, follows its own choices for a
//     short while (imagine.go), and is refitted towards the actions that did best
//     (options.go). The same regression (fit.go) learns the value of what follows a rollout.
//
// Two kinds of task have a reward that says too little: those with a goal to find
// (novelty.go), and those of keeping a balance (balance.go).
//
// The regressions are those of package machine, whose matrices have a column for each
// state. docs/dyna.md describes each step, and the devices that the key "without" turns off.
package dyna

import (
	"context"
	"math"

	"rlsweep/rl"
	"rlsweep/rl/internal/dyna/internal/machine"
)

type agent struct {
	settings
	job   rl.Job
	space space
	dims  int // of a state

	evaluating held
	progress
}

// progress is all that training changes, and so what a snapshot holds.
type progress struct {
	hold     int // steps to a decision; 0 until it is chosen
	breaks   int // until then, how often a time limit or a mask would have cut a hold short
	training held
	pending  decision
	episode  decisions
	replay   decisions

	record record
	seen   int       // decisions ever stored
	origin []float32 // the mean first state of the episodes

	seeking   bool // the actor was last trained to find new states
	balancing bool // or to keep a balance
	lessons   lessons
	actor     *machine.Machine // its outputs are the value, and then one for each number of a control
	policy    *policy
	carried   matrix // states at which rollouts stopped, and the next ones start
}

// lessons are what a round's regressions pass on to the next round's.
type lessons struct {
	dynamicsMetric, rewardMetric, eventsMetric, actorMetric matrix

	dynamics, reward machine.Evidence
}

func (s *settings) New(job rl.Job) rl.Agent {
	a := &agent{settings: *s, job: job, space: spaceOf(job.Env), dims: job.Env.ObservationSize}
	a.hold = s.actionRepeat
	a.origin = make([]float32, a.dims)
	a.training.control = make([]float64, a.space.size)
	a.evaluating.control = make([]float64, a.space.size)
	return a
}

// Train fits the model to the replay, and improves the actor in it.
func (a *agent) Train(ctx context.Context) (rl.Stats, error) {
	rng := a.job.Rand("dyna round", a.record.ended)
	a.record.tried = 0
	model, err := a.fitModel(ctx, rng)
	if err != nil {
		return nil, err
	}
	if err := a.improve(ctx, model, rng); err != nil {
		return nil, err
	}
	a.policy = policyOf(a.actor)
	return rl.Stats{"loss": float64(model.dynamics.loss), "model_size": float64(a.actor.Landmarks.Rows)}, nil
}

// mostDiscount limits the agent's sight to about 70 decisions. Beyond that, the
// errors of the model and of older values would outweigh what one action changes.
const mostDiscount = 0.985

// discount is that of a decision.
func (a *agent) discount() float32 {
	return float32(min(math.Pow(a.gamma, float64(a.hold)), mostDiscount))
}

// share returns that share of max_nystrom, and at least one landmark.
func (a *agent) share(of float64) int { return max(1, int(of*float64(a.landmarks))) }

// learnMetric returns the metric for the machine's successor.
func (a *agent) learnMetric(m *machine.Machine, points matrix, gains []float32, share float64) matrix {
	if !a.uses(metric) {
		return matrix{}
	}
	return m.Metric(points, gains, share)
}
