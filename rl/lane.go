package rl

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"rlsweep/physics"
)

// lane is one environment and the episode under way in it.
type lane struct {
	env         physics.Env
	spec        physics.Spec
	masker      physics.Masker     // nil if the environment is none
	normaliser  physics.Normaliser // likewise
	holder      Holder             // nil unless the agent is one, and the environment can use that
	anticipator physics.Anticipator
	failure     error // to start an episode, which the job meets when the lane's turn comes
	laneState
}

// laneState is what a snapshot holds of a lane.
type laneState struct {
	step    Step
	episode Episode
	playing bool
	decided bool // the step's action is chosen, but not taken
	// The episode before shows whether the environment repeats, even if this one has hardly begun.
	tape, before tape
}

func newLane(index int, env physics.Env, agent Agent) *lane {
	spec := env.Spec()
	l := &lane{env: env, spec: spec, normaliser: normaliserOf(env)}
	l.masker, _ = physics.Find[physics.Masker](env)
	l.passHolds(agent)
	l.step = Step{
		Lane:        index,
		Rand:        Job{}.Rand("", 0), // for a snapshot to fill
		Observation: make([]float64, spec.ObservationSize),
		Action:      make([]float64, spec.ActionSize()),
		Next:        make([]float64, spec.ObservationSize),
	}
	return l
}

// start begins an episode. phase keeps evaluation's streams apart from training's.
func (l *lane) start(job Job, phase string, index int) error {
	// 31 bits, which every library takes as a seed.
	seed := int64(job.Rand(phase+" env", index).Uint64() >> 33)
	observation, err := l.env.Reset(seed)
	if err != nil {
		return fmt.Errorf("starting episode %d: %w", index, err)
	}
	l.episode = Episode{Index: index, EnvSeed: seed}
	if err := cmp.Or(l.fits(observation), l.see(observation, false)); err != nil {
		return err
	}
	l.playing, l.step.Episode, l.step.Rand = true, index, job.Rand(phase+" act", index)
	l.tape, l.before = l.before, l.tape
	l.tape.restart(seed, observation, l.before.loans)
	l.tape.seen.addMask(maskOf(l.masker))
	return nil
}

// replay brings the environment to the lane's state.
func (l *lane) replay(ctx context.Context) error {
	if err := l.before.replay(ctx, l); err != nil {
		return err
	}
	return l.tape.replay(ctx, l)
}

// nextStep moves on to the latest observation. The caller fills in the action.
func (l *lane) nextStep() *Step {
	l.step.Observation, l.step.Next, l.decided = l.step.Next, l.step.Observation, true
	l.step.Mask, l.step.NextMask = l.step.NextMask, l.step.Mask
	l.step.Elapsed = l.episode.Steps
	return &l.step
}

// advance takes one step, with the action that choose fills in.
func (l *lane) advance(choose func(*Step)) error {
	s, e := &l.step, &l.episode
	if !l.decided {
		choose(l.nextStep())
		l.obeyMask()
		l.announceHold()
	}
	if !finite(s.Action...) {
		return l.diverged("the agent's action", s.Action)
	}
	outcome, err := l.env.Step(s.Action)
	if err != nil {
		return fmt.Errorf("episode %d, step %d: %w", e.Index, e.Steps, err)
	}
	if err := l.fits(outcome.Observation); err != nil {
		return err
	}
	l.decided = false
	l.tape.record(s.Action, outcome)
	l.tape.seen.addMask(maskOf(l.masker))
	s.Reward, s.Terminated, s.Truncated = outcome.Reward, outcome.Terminated, outcome.Truncated
	if e.Return += s.Reward; !finite(e.Return) {
		return l.diverged("the return", e.Return)
	}
	e.Steps++
	e.Terminated, e.Truncated, l.playing = s.Terminated, s.Truncated, !s.Last()
	return l.see(outcome.Observation, s.Last())
}

func (l *lane) fits(observation []float64) error {
	if len(observation) != len(l.step.Next) {
		return fmt.Errorf("episode %d: an observation has %d numbers, not the %d of the environment's spec",
			l.episode.Index, len(observation), len(l.step.Next))
	}
	return nil
}

// see takes in an observation, which may be the last of its episode, and its mask.
func (l *lane) see(observation []float64, last bool) error {
	if !finite(observation...) {
		return l.diverged("the observation", observation)
	}
	copy(l.step.Next, observation)
	return l.seeMask(last)
}

func (l *lane) diverged(what string, value any) error {
	return fmt.Errorf("%w: %s is %v in episode %d, step %d", ErrDiverged, what, value, l.episode.Index, l.episode.Steps)
}

func finite(values ...float64) bool {
	for _, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return false
		}
	}
	return true
}
