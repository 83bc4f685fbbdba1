// Package pooled holds the default kernel agents, which fit one value and one table of action
// preferences to the pooled steps of many episodes. docs/agents.md has the equations.
//
// The agent holds each decision for a few steps (play.go), and stores it in a replay that drops
// steps from the most crowded places (replay.go). After an episode, a round of training brings the
// stored states' kernel features up to date (design.go). It then repeats three ridge regressions:
// the critic fits the value (critic.go), the judge fits each action's advantage (advantage.go),
// and the actor moves its preferences along those (actor.go). The four methods differ in how they
// explore and in the direction of that move, and kernel-hjb adds a model of the task (dynamics.go).
package pooled

import (
	"context"
	"math/rand/v2"

	"rlsweep/rl"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

// jointIterations is the most iterations that share a pass. Each keeps a number for every point.
const jointIterations = 4

type agent struct {
	settings
	job   rl.Job
	space space

	rounds             int
	decisions, learned int // stored so far, and by the last round

	training, evaluating decision
	justDecided          bool      // at the latest step, in either
	metric               []float64 // memory for Hold
	burst                int       // decisions left for which a random choice is kept
	meanBurst            float64
	meanBurstOf          [2]float64 // the tail and the limit
	preferences          []float64

	replay replay
	design design
	critic critic
	judge  judge
	model  dynamics
	actor  actor
}

func (s *settings) New(job rl.Job) rl.Agent {
	a := &agent{settings: *s, job: job, space: spaceOf(job.Env)}
	a.preferences = make([]float64, a.space.outputs())
	a.replay.dims, a.replay.groups = job.Env.ObservationSize, a.space.groups
	a.design.space = a.space
	return a
}

// Train takes in the new episodes, and improves the policy on all stored steps.
func (a *agent) Train(ctx context.Context) (rl.Stats, error) {
	rng := a.job.Rand("pooled fit", a.rounds)
	a.rounds, a.learned = a.rounds+1, a.decisions
	if err := a.admit(ctx, rng); err != nil {
		return nil, err
	}
	a.replay.setTolls(a.design.basis.Landmarks.Rows)
	a.judge.regretsKnown = false
	if a.rounds == 1 { // the first advantages need a value, and the sizes of its residuals
		a.sweep()
	}
	if a.method == HJB {
		a.lookAhead()
	}
	for done := 0; done < a.iterations; done += jointIterations {
		if err := a.iterate(ctx, min(jointIterations, a.iterations-done)); err != nil {
			return nil, err
		}
	}
	a.actor.policy = a.design.whitening.Model(a.actor.weights)
	return rl.Stats{"bellman_error": a.critic.meanError, "model_size": float64(a.design.basis.Landmarks.Rows)}, nil
}

// iterate makes several steps of policy iteration. A sweep does not depend on the
// advantages of its round, so one pass over the features serves all their fits.
func (a *agent) iterate(ctx context.Context, steps int) error {
	a.judge.earned.Resize(steps, len(a.replay.points))
	for step := range steps {
		for range a.sweeps {
			if err := ctx.Err(); err != nil {
				return err
			}
			a.sweep()
		}
		takeOutLuck(a.judge.earned.Row(step), a.judge.surprises, a.replay.points, a.luckShare, a.residualClip*a.critic.medianSmoothed)
	}
	a.gatherEarnings()
	for step := range steps {
		a.fitAdvantages(step)
		if err := a.updatePreferences(); err != nil {
			return err
		}
	}
	return nil
}

// admit makes room for the new episodes, and brings the features and factors up to date.
func (a *agent) admit(ctx context.Context, rng *rand.Rand) error {
	r, d := &a.replay, &a.design
	if d.basis != nil {
		d.locate(r, r.fresh())
	}
	r.evict(a.capacity, a.ageWeight, rng)
	if !d.stale(r) {
		if err := d.update(ctx, r); err != nil {
			return err
		}
		return a.factor(ctx, false)
	}
	fits := []*linalg.Matrix[float32]{&a.critic.weights, &a.judge.weights, &a.actor.weights}
	values := make([]linalg.Matrix[float32], len(fits))
	for i, weights := range fits {
		if d.basis != nil {
			values[i] = d.valuesAtPoints(r, *weights)
		}
	}
	if err := d.rebuild(ctx, &a.settings, r, a.job, a.scaling(), rng); err != nil {
		return err
	}
	if err := a.factor(ctx, true); err != nil {
		return err
	}
	// The functions move to the new landmarks by way of their values at the points.
	d.refit(&a.critic.weights, 1, d.width(a.roles.critic), &a.critic.ridge, r, values[0])
	d.refit(&a.judge.weights, a.space.outputs(), d.effectWidth(), &a.critic.ridge, r, values[1])
	d.refit(&a.actor.weights, a.space.outputs(), d.width(a.roles.actor), &a.actor.ridge, r, values[2])
	return nil
}

// scaling suits the stored states, and what has been learned of them.
func (a *agent) scaling() kernel.Scaling {
	states := a.replay.allStates()
	plain := kernel.Standardise(states, a.roles.critic.Bandwidth)
	if a.actor.policy == nil {
		return plain
	}
	return plain.Align(states, a.alignment, a.design.whitening.Model(a.critic.weights), a.actor.policy)
}

// factor prepares the systems of a round, which no iteration changes.
func (a *agent) factor(ctx context.Context, rebuilt bool) error {
	d := &a.design
	if err := a.critic.ridge.factorWhole(d, a.roles.critic); err != nil {
		return err
	}
	if rebuilt || a.fitsDirection() {
		if err := a.actor.ridge.factorWhole(d, a.roles.actor); err != nil {
			return err
		}
	}
	if a.method == HJB && (rebuilt || a.rounds%modelRounds == 0) {
		if err := a.fitModel(ctx); err != nil {
			return err
		}
	}
	return a.judge.factor(ctx, d, a.roles.advantage, a.taper)
}
