package rl

import (
	"fmt"
	"math"

	"rlsweep/physics"
)

// lane is one environment and the episode under way in it.
type lane struct {
	env     physics.Env
	step    Step
	episode Episode
	playing bool
}

func newLane(index int, env physics.Env) *lane {
	spec := env.Spec()
	return &lane{env: env, step: Step{
		Lane:        index,
		Observation: make([]float64, spec.ObservationSize),
		Action:      make([]float64, spec.ActionSize()),
		Next:        make([]float64, spec.ObservationSize),
	}}
}

// start begins an episode. phase keeps evaluation's streams apart from training's.
func (l *lane) start(job Job, phase string, index int) error {
	// 31 bits, which every library takes as a seed.
	seed := int64(job.Rand(phase+" env", index).Uint64() >> 33)
	l.episode, l.playing = Episode{Index: index, EnvSeed: seed}, true
	l.step.Episode, l.step.Rand = index, job.Rand(phase+" act", index)
	observation, err := l.env.Reset(seed)
	if err != nil {
		return fmt.Errorf("starting episode %d: %w", index, err)
	}
	return l.see(observation)
}

// advance takes one step, with the action that choose fills in.
func (l *lane) advance(choose func(*Step)) error {
	s, e := &l.step, &l.episode
	s.Observation, s.Next = s.Next, s.Observation
	choose(s)
	if !finite(s.Action...) {
		return l.diverged("the agent's action", s.Action)
	}
	outcome, err := l.env.Step(s.Action)
	if err != nil {
		return fmt.Errorf("episode %d, step %d: %w", e.Index, e.Steps, err)
	}
	s.Reward, s.Terminated, s.Truncated = outcome.Reward, outcome.Terminated, outcome.Truncated
	if e.Return += s.Reward; !finite(e.Return) {
		return l.diverged("the return", e.Return)
	}
	e.Steps++
	e.Terminated, e.Truncated, l.playing = s.Terminated, s.Truncated, !s.Last()
	return l.see(outcome.Observation)
}

func (l *lane) see(observation []float64) error {
	if len(observation) != len(l.step.Next) {
		return fmt.Errorf("episode %d: an observation has %d numbers, not the %d of the environment's spec",
			l.episode.Index, len(observation), len(l.step.Next))
	}
	if !finite(observation...) {
		return l.diverged("the observation", observation)
	}
	copy(l.step.Next, observation)
	return nil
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
