package pooled

import (
	"math"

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

	// For each point and group, max A(s,·) − A(s,a) as the round began.
	regrets      []float64
	regretsKnown bool
	surprises    []surprise // for each point, at the last sweep

	// Scratch memory.
	values linalg.Matrix[float32]
}

// noteRegrets works out the regrets of a block of points.
func (a *agent) noteRegrets(first, end int) {
	j, r := &a.judge, &a.replay
	j.regrets = resize(j.regrets, len(r.choices))
	a.design.apply(&j.values, a.design.rows[first:end], j.weights)
	for i, choice := range r.choices[first*r.groups : end*r.groups] {
		j.regrets[first*r.groups+i] = a.space.regret(j.values.Data[i*a.space.levels:], choice)
	}
}

// takeOutLuck leaves in each smoothed surprise what its decision earned. A gust of wind or
// an error of V lasts for several decisions, so the surprises before one foretell some
// of its own, which owes nothing to the action. The limit keeps a few episode ends from
// drowning the rest; it spares the regret, or a large one would shrink.
func takeOutLuck(surprises []surprise, points []point, share, limit float64) {
	if limit == 0 {
		limit = math.Inf(1)
	}
	luck := 0.0
	for i := range surprises {
		if !points[i].isStep {
			luck = 0
			continue
		}
		s := &surprises[i]
		s.smoothed = max(-limit, min(limit, s.smoothed-float64(share*luck)))
		luck += float64((1 - luckMemory) * (max(-limit, min(limit, s.plain)) - luck))
	}
}

// gatherSurprises sums the advantages' right sides. Each group's target holds only its
// own regret, as it is not to blame for the others' choices.
func (a *agent) gatherSurprises() {
	j, r := &a.judge, &a.replay
	var targets [mostDimensions * blockRows]float32
	j.begin(&a.design, 1)
	for first := 0; first < len(r.points); first += blockRows {
		end := min(first+blockRows, len(r.points))
		for k, s := range j.surprises[first:end] {
			for group, own := range j.regrets[(first+k)*r.groups:][:r.groups] {
				targets[group*blockRows+k] = float32(s.smoothed - own)
			}
		}
		j.gather(&a.design, r, 0, first, end, linalg.Shape(targets[:], a.space.groups, blockRows))
	}
}

// fitAdvantages regresses the residuals of the last sweep. kernel-hjb starts from its
// model's advantages, so that they need explain only what the model misses.
func (a *agent) fitAdvantages() {
	takeOutLuck(a.judge.surprises, a.replay.points, a.luckShare, a.residualClip*a.critic.medianSmoothed)
	a.gatherSurprises()
	a.judge.solve(&a.design, 0, &a.critic.ridge, a.model.advantages, &a.judge.weights)
	a.design.centre(a.judge.weights)
}
