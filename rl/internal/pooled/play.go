package pooled

import (
	"math"

	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/kernel"
)

const (
	// A random choice is kept for one decision more with every so many steps that the
	// episode has lasted, up to longestBurst. So bursts fit the task's own time scale.
	stepsPerBurst = 20
	longestBurst  = 30
	// roundRows is the share of the capacity whose arrival always brings a round.
	roundRows = spareRows / 2
)

// holding is the rule for when to decide again: after so many steps, or once the state
// has moved so far in the kernel's scale. Holding makes an action's effect stand out
// from the value's errors and lets the replay span more episodes, but it would be
// blind where one step changes much.
type holding struct {
	steps    int
	distance float64
}

// decision is a choice while it is held.
type decision struct {
	choice, origin []float64
	moved          float64 // how far the state is from the origin, or was from the one before
	made           int     // the step of the episode
}

// renew reports whether it is time to decide, and if so notes where and when.
func (a *agent) renew(d *decision, step *rl.Step) bool {
	if d.moved = math.Inf(1); step.Elapsed > 0 {
		d.moved = a.distance(d.origin, step.Observation)
		if step.Elapsed-d.made < a.hold.steps && d.moved <= a.hold.distance && a.allows(step, d.choice) {
			return false
		}
	}
	d.choice, d.origin, d.made = resize(d.choice, a.space.groups), append(d.origin[:0], step.Observation...), step.Elapsed
	return true
}

// allows reports whether a choice that was made earlier may stand at this step.
func (a *agent) allows(step *rl.Step, choice []float64) bool {
	return discrete.Allowed(a.space.mask(step), int(choice[0]))
}

// distance is in the kernel's widths, and 0 until there is a kernel.
func (a *agent) distance(from, to []float64) float64 {
	if a.actor.policy == nil {
		return 0
	}
	return math.Sqrt(a.actor.policy.Scaling.SquaredDistance(to, from))
}

func (a *agent) Act(step *rl.Step) {
	if a.justDecided = a.renew(&a.training, step); a.justDecided {
		a.explore(a.training.choice, step)
	}
	a.space.act(step.Action, a.training.choice)
}

func (a *agent) Greedy(step *rl.Step) {
	if a.justDecided = a.renew(&a.evaluating, step); a.justDecided {
		a.space.best(a.evaluating.choice, a.preferAllowed(step), step.Rand)
	}
	a.space.act(step.Action, a.evaluating.choice)
}

// Hold states renew's rule beforehand. The kernel's scale changes only between episodes.
func (a *agent) Hold() physics.Hold {
	if !a.justDecided {
		return physics.Hold{}
	}
	dims := a.job.Env.ObservationSize
	a.metric = resize(a.metric, dims*dims)
	if clear(a.metric); a.actor.policy != nil {
		fillMetric(a.metric, &a.actor.policy.Scaling)
	}
	return physics.Hold{Steps: a.hold.steps, Radius: a.hold.distance, Metric: a.metric}
}

// fillMetric writes a scaling into a square matrix of zeros.
func fillMetric(metric []float64, scaling *kernel.Scaling) {
	dims := len(scaling.Centre)
	for d := range dims {
		if row := metric[d*dims:][:dims]; scaling.Scale != nil {
			row[d] = 1 / scaling.Scale[d]
		} else {
			copy(row, scaling.Projection.Row(d))
		}
	}
}

// explore does not sample where the state is at rest: some goals are met only by a long
// run of right actions, which steady noise would never allow.
func (a *agent) explore(choice []float64, step *rl.Step) {
	if a.burst--; step.Elapsed == 0 {
		a.burst = 0
	}
	switch {
	case step.Elapsed >= a.exploreSteps:
		a.space.best(choice, a.preferAllowed(step), step.Rand)
	case a.burst > 0 && a.allows(step, choice): // the choice stands
	case a.burst > 0 || a.startBurst(a.epsilon.At(step), step):
		a.space.random(choice, a.space.mask(step), step.Rand)
	case a.method == Q:
		a.space.best(choice, a.preferAllowed(step), step.Rand)
		a.space.jitter(choice, math.Sqrt(a.epsilon.At(step)), step.Rand)
	case a.training.moved < a.stillDistance && a.actor.policy != nil:
		a.space.best(choice, a.preferAllowed(step), step.Rand)
	default:
		a.space.sample(choice, a.preferAllowed(step), step.Rand)
	}
}

// startBurst draws whether to act at random, and for how many decisions, so that a
// share ε of all decisions is random. Independent random actions cancel out, and get
// nowhere. A burst outlasts n decisions with chance (n+1)^(−1/(persistence·ε)), so the
// long ones end as learning settles.
func (a *agent) startBurst(epsilon float64, step *rl.Step) bool {
	tail, longest := a.persistence*epsilon, min(longestBurst, 1+step.Elapsed/stepsPerBurst)
	if known := [2]float64{tail, float64(longest)}; known != a.meanBurstOf {
		a.meanBurst, a.meanBurstOf = 0, known
		for n := range longest {
			a.meanBurst += math.Pow(float64(n+1), -1/tail)
		}
	}
	if step.Rand.Float64()*(epsilon+float64((1-epsilon)*a.meanBurst)) >= epsilon {
		return false
	}
	a.burst = int(min(float64(longest), math.Pow(1-step.Rand.Float64(), -tail)))
	return true
}

// prefer returns h at a state. It is valid until the next call.
func (a *agent) prefer(state []float64) []float64 {
	if clear(a.preferences); a.actor.policy != nil {
		a.actor.policy.Predict(a.preferences, state)
	}
	return a.preferences
}

// preferAllowed is prefer at a step, with the forbidden actions ruled out.
func (a *agent) preferAllowed(step *rl.Step) []float64 {
	preferences := a.prefer(step.Observation)
	discrete.Forbid(preferences, a.space.mask(step))
	return preferences
}

// Observe asks for a round once enough is new to repay one.
func (a *agent) Observe(step *rl.Step) bool {
	if step.Elapsed < a.episodeLimit {
		if step.Elapsed == a.training.made {
			a.replay.begin(step, a.training.choice)
			a.replay.masks.Set(len(a.replay.points)-1, a.space.mask(step))
			a.decisions++
		}
		a.replay.extend(step, a.gamma)
		if step.Last() || step.Elapsed+1 == a.episodeLimit {
			a.replay.end(step)
		}
	}
	due := min(a.roundShare*float64(a.decisions), roundRows*float64(a.capacity))
	return step.Last() && float64(a.decisions-a.learned) >= due
}
