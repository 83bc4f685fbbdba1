package pooled

import (
	"math"

	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/linalg"
)

// luckMemory is the share of a run's luck that one more decision leaves standing.
const luckMemory = 0.7

// surprise is how much better a decision turned out than its regret foretold: by its
// own residual, and by the smoothed one.
type surprise struct{ plain, smoothed float64 }

// judge is the advantages A(s,a), centred over each group's levels.
type judge struct {
	effects
	weights linalg.Matrix[float32]

	// For each point and group, max A(s,·) − A(s,a) as the round began, over the allowed actions.
	regrets      []float64
	regretsKnown bool
	surprises    []surprise // for each point, at the last sweep

	// Scratch memory.
	values, targets linalg.Matrix[float32]
	earned          linalg.Matrix[float64] // for each iteration and point
}

// noteRegrets works out the regrets of a block of points.
func (a *agent) noteRegrets(first, end int) {
	j, r := &a.judge, &a.replay
	j.regrets = resize(j.regrets, len(r.choices))
	a.design.apply(&j.values, a.design.rows[first:end], j.weights)
	for k := range j.values.Rows {
		discrete.Forbid(j.values.Row(k), r.masks.At(first+k))
	}
	for i, choice := range r.choices[first*r.groups : end*r.groups] {
		j.regrets[first*r.groups+i] = a.space.regret(j.values.Data[i*a.space.levels:], choice)
	}
}

// takeOutLuck finds what each decision earned of its smoothed surprise. A gust of wind or
// an error of V lasts for several decisions, so the surprises before one foretell some
// of its own, which owes nothing to the action. The limit keeps a few episode ends from
// drowning the rest; it spares the regret, or a large one would shrink.
func takeOutLuck(earned []float64, surprises []surprise, points []point, share, limit float64) {
	if limit == 0 {
		limit = math.Inf(1)
	}
	luck := 0.0
	for i, s := range surprises {
		if !points[i].isStep {
			earned[i], luck = 0, 0
			continue
		}
		earned[i] = max(-limit, min(limit, s.smoothed-float64(share*luck)))
		luck += float64((1 - luckMemory) * (max(-limit, min(limit, s.plain)) - luck))
	}
}

// gatherEarnings sums the advantages' right sides, with a figure for each iteration. Each
// group's target holds only its own regret, as it is not to blame for the others' choices.
func (a *agent) gatherEarnings() {
	j, r := &a.judge, &a.replay
	j.begin(&a.design, j.earned.Rows)
	j.targets.Resize(j.earned.Rows*r.groups, blockRows)
	for first := 0; first < len(r.points); first += blockRows {
		end := min(first+blockRows, len(r.points))
		for row := range j.targets.Rows {
			targets, regrets := j.targets.Row(row), j.regrets[first*r.groups+row%r.groups:]
			for k, earned := range j.earned.Row(row / r.groups)[first:end] {
				targets[k] = float32(earned - regrets[k*r.groups])
			}
		}
		j.gather(&a.design, r, first, end, j.targets)
	}
}

// fitAdvantages regresses an iteration's earnings. kernel-hjb starts from its model's
// advantages, so that they need explain only what the model misses.
func (a *agent) fitAdvantages(iteration int) {
	a.judge.solve(&a.design, iteration, &a.critic.ridge, a.model.advantages, &a.judge.weights)
	a.design.centre(a.judge.weights)
}
