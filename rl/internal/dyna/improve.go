package dyna

import (
	"context"
	"math/rand/v2"
	"slices"

	"rlsweep/rl/internal/dyna/internal/machine"
)

const (
	valueOutput = 0

	actorWidth = 0.9
	// actorAlignment is how far the actor's metric follows what it has learned.
	actorAlignment = 0.5
	// imitatedStates is the most real states at which an actor learns from its predecessor.
	imitatedStates = 1500
	// carryShare is the share of the rollouts whose last state starts one of the next update's.
	carryShare = 0.7
	// Updates are half their first size once so many decisions have been stored.
	settlingDecisions = 5000
	// softness is how many median ranges are added to a start's own, to scale its advantages.
	softness = 1
)

// improve makes a round's updates of the actor, on new landmarks.
func (a *agent) improve(ctx context.Context, m *model, rng *rand.Rand) error {
	played := a.replay.states()
	form := machine.Form{Landmarks: a.landmarks, Width: actorWidth, Margin: margin}
	basis, err := machine.NewBasis(form, machine.Join(played, a.replay.nexts()), a.lessons.actorMetric, rng)
	if err != nil {
		return err
	}
	fit := actorFit{basis, machine.New(1+a.space.size, basis.Size())}
	if a.actor == nil {
		a.actor = basis.Machine(fit.weights)
	} else if err := fit.imitate(a.actor, machine.Join(machine.Thin(played, imitatedStates), a.carried)); err != nil {
		return err
	}
	r := a.newRollouts(m)
	var starts matrix
	for range a.updates {
		if err := ctx.Err(); err != nil {
			return err
		}
		starts = a.drawStarts(played, rng)
		if a.actor, err = fit.update(starts, a.practise(r, starts, rng), a.reg); err != nil {
			return err
		}
	}
	outputs := a.actor.At(starts)
	gains := make([]float32, outputs.Rows)
	for i := range gains {
		_, spread := machine.Moments(outputs.Row(i))
		gains[i] = 1 / (spread + 1e-9)
	}
	a.lessons.actorMetric = a.learnMetric(a.actor, starts, gains, actorAlignment)
	return nil
}

// drawStarts returns real states, and then those at which the last rollouts stopped.
// Those show the actor where its own choices lead. Together they fill whole batches.
func (a *agent) drawStarts(played matrix, rng *rand.Rand) matrix {
	count := (a.starts+lanes-1)/lanes*lanes - a.carried.Cols
	return machine.Join(drawColumns(played, count, rng), a.carried)
}

// drawColumns draws with replacement.
func drawColumns(m matrix, count int, rng *rand.Rand) matrix {
	list := make([]int, count)
	for j := range list {
		list[j] = rng.IntN(m.Cols)
	}
	return machine.Columns(m, list)
}

// practise tries a few first controls from each start, and returns the actor's targets there.
func (a *agent) practise(r *rollouts, starts matrix, rng *rand.Rand) (targets matrix) {
	targets = a.actor.At(starts)
	outputs := machine.Rows(targets, 1, a.space.size)
	options := a.space.options(outputs, rng)
	values := machine.New(len(options), starts.Cols)
	stops, alive := machine.New(a.dims, starts.Cols), make([]float32, starts.Cols)
	r.actor = a.actor
	for first := 0; first < starts.Cols; first += lanes {
		batch := func(m matrix) matrix { return m.View(0, first, m.Rows, lanes) }
		r.drawLuck(rng)
		for o, controls := range options {
			r.run(batch(starts), batch(controls))
			copy(batch(values).Row(o), r.value)
			if o == 0 {
				batch(stops).CopyFrom(r.state)
				copy(alive[first:], r.alive)
			}
		}
	}
	a.carryOver(stops, alive, rng)
	copy(targets.Row(valueOutput), values.Row(0))
	push := pushContinuous
	if a.space.discrete() {
		push = pushDiscrete
	}
	push(outputs, options, advantages(values), 1/(1+float32(a.seen)/settlingDecisions))
	return targets
}

func (a *agent) carryOver(stops matrix, alive []float32, rng *rand.Rand) {
	var list []int
	for j, chance := range alive {
		if a.uses(carry) && !a.balancing && rng.Float32() < carryShare*chance {
			list = append(list, j)
		}
	}
	a.carried = machine.Columns(stops, list)
}

// advantages centres each start's values, in place. It divides them by their own range
// plus a typical one, so that no start outweighs the rest, whatever the rewards' unit.
func advantages(values matrix) matrix {
	ranges, column := make([]float32, values.Cols), make([]float32, values.Rows)
	for j := range ranges {
		for o := range column {
			column[o] = values.Row(o)[j]
		}
		ranges[j] = slices.Max(column) - slices.Min(column)
		mean := sum(column) / float32(len(column))
		for o := range column {
			values.Row(o)[j] -= mean
		}
	}
	typical := float32(softness*median(slices.Clone(ranges))) + 1e-9
	for o := range values.Rows {
		for j, own := range ranges {
			values.Row(o)[j] /= own + typical
		}
	}
	return values
}
