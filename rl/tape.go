package rl

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"rlsweep/physics"
)

// tape is all that it takes to bring any environment to a point in an episode, and
// to know that it got there.
type tape struct {
	begun   bool
	seed    int64
	actions []float64
	seen    digest // of all that the environment answered
	loans   []loan `state:"added"`
}

// digest is FNV-1a on whole numbers, with a rotation so that their high bits spread too.
type digest uint64

func (d *digest) add(values ...float64) {
	for _, v := range values {
		*d = (*d<<29 | *d>>35) ^ digest(math.Float64bits(v))
		*d *= 1099511628211
	}
}

func (d *digest) addOutcome(o physics.Outcome) {
	d.add(o.Observation...)
	if d.add(o.Reward); o.Terminated || o.Truncated {
		d.add(math.Inf(1))
	}
}

func (d *digest) addMask(mask []bool) {
	for action, allowed := range mask {
		if !allowed {
			d.add(float64(action + 1))
		}
	}
}

// restart empties the tape for a new episode, in its own memory. The episode starts from
// the last of the loans of the one before.
func (t *tape) restart(seed int64, observation []float64, earlier []loan) {
	*t = tape{begun: true, seed: seed, actions: t.actions[:0]}
	if len(earlier) > 0 {
		t.loans = []loan{{moments: earlier[len(earlier)-1].moments}}
	}
	t.seen.add(observation...)
}

func (t *tape) record(action []float64, outcome physics.Outcome) {
	t.actions = append(t.actions, action...)
	t.seen.addOutcome(outcome)
}

var errDoesNotRepeat = unusable{errors.New("the environment does not repeat: the same seed and actions gave another episode")}

// replay plays the tape in a lane's environment.
func (t *tape) replay(ctx context.Context, l *lane) error {
	if !t.begun {
		return nil
	}
	seen, err := t.play(ctx, l)
	switch {
	case errors.Is(err, errDoesNotRepeat):
		return err
	case err != nil:
		return fmt.Errorf("replaying an episode, to resume: %w", err)
	case seen != t.seen:
		return errDoesNotRepeat
	}
	return nil
}

// play returns the digest of all that the environment answers this time.
func (t *tape) play(ctx context.Context, l *lane) (seen digest, err error) {
	if len(t.loans) > 0 && l.normaliser == nil {
		return seen, errDoesNotRepeat
	}
	loans := t.loans
	lend := func(steps int) {
		if len(loans) > 0 && loans[0].afterSteps == steps {
			l.normaliser.SetMoments(loans[0].moments, false)
			loans = loans[1:]
		}
	}
	lend(0)
	observation, err := l.env.Reset(t.seed)
	if err != nil {
		return seen, err
	}
	seen.add(observation...)
	seen.addMask(maskOf(l.masker))

	var outcome physics.Outcome
	steps := 0
	for action := range slices.Chunk(t.actions, l.spec.ActionSize()) {
		if err := ctx.Err(); err != nil {
			return seen, err
		}
		if outcome.Terminated || outcome.Truncated {
			return seen, errDoesNotRepeat
		}
		if outcome, err = l.env.Step(slices.Clone(action)); err != nil {
			return seen, err
		}
		seen.addOutcome(outcome)
		seen.addMask(maskOf(l.masker))
		steps++
		lend(steps)
	}
	return seen, nil
}
