package dyna

import (
	"math"
	"math/rand/v2"
	"slices"

	"rlsweep/physics/exact"
	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
)

const (
	// leastDecisions is how many must be stored before the first round.
	leastDecisions = 20
	// Once so many decisions have been stored, the dither of continuous actions starts to
	// fade, and that of discrete ones stops.
	ditherDecisions = 300
	// leastHolds is how many decisions must fit between two breaks. A break wastes the one
	// that it cuts short, and a short episode is within the agent's sight without holding.
	leastHolds = 50
)

// held is a control while it is held.
type held struct {
	control []float64
	left    int // steps for which it still stands
}

// renew reports whether it is time to decide: the hold has run out, or the mask forbids the action.
func (h *held) renew(step *rl.Step, hold int) bool {
	h.left--
	if step.Elapsed > 0 && h.left > 0 && h.isAllowed(step.Mask) {
		return false
	}
	h.left = max(1, hold)
	return true
}

func (h *held) isAllowed(mask []bool) bool {
	return discrete.Allowed(mask, slices.Index(h.control, 1))
}

func (a *agent) Act(step *rl.Step) {
	if step.Elapsed == 0 {
		a.noteStart(step.Observation)
	}
	if a.training.renew(step, a.hold) {
		a.prefer(a.training.control, step.Observation)
		a.explore(a.training.control, step.Rand)
		a.space.choose(a.training.control, step.Mask)
	}
	a.space.act(step.Action, a.training.control)
}

func (a *agent) Greedy(step *rl.Step) {
	if a.evaluating.renew(step, a.hold) {
		a.prefer(a.evaluating.control, step.Observation)
		a.space.choose(a.evaluating.control, step.Mask)
	}
	a.space.act(step.Action, a.evaluating.control)
}

// prefer fills in the actor's outputs, which are 0 until there is an actor.
func (a *agent) prefer(outputs, observation []float64) {
	clear(outputs)
	if a.policy != nil {
		a.policy.predict(outputs, observation)
	}
}

// explore changes the outputs at random. That teaches the model what an action does,
// apart from where it is taken.
func (a *agent) explore(outputs []float64, rng *rand.Rand) {
	switch {
	case a.policy == nil:
		a.space.draw(outputs, rng)
	case !a.space.discrete():
		size := a.dither * math.Sqrt(min(1, ditherDecisions/float64(a.seen)))
		if a.balancing {
			size *= balancingDither
		}
		a.space.choose(outputs, nil)
		for i := range outputs {
			outputs[i] += float64(size * exact.Normal(rng))
		}
	case (a.seeking || a.seen < ditherDecisions) && rng.Float64() < a.dither:
		a.space.draw(outputs, rng)
	}
}

// Observe records the step, and asks for a round once enough episodes are new to repay one.
func (a *agent) Observe(step *rl.Step) bool {
	a.note(step)
	a.record.running += step.Reward
	if a.hold == 0 && !step.Terminated && (step.Truncated || !a.training.isAllowed(step.NextMask)) {
		a.breaks++
	}
	if !step.Last() {
		return false
	}
	a.record.endEpisode()
	if a.hold == 0 {
		a.chooseHold()
	}
	a.store(a.job.Rand("dyna replay", a.record.ended))
	if a.uses(rest) && a.policy != nil && !a.seeking && a.record.flawless() {
		return false
	}
	return a.seen >= leastDecisions && a.record.tried >= int(a.roundShare*float64(a.record.ended))
}

func (a *agent) note(step *rl.Step) {
	if a.training.left == max(1, a.hold) {
		a.pending = decision{input: narrow(step.Observation, a.training.control)}
	}
	a.pending.reward += float32(step.Reward)
	// A decision that a time limit or a mask cuts short would teach the wrong dynamics.
	if a.training.left == 1 || step.Terminated {
		a.pending.next = narrow(step.Next)
		a.pending.lastReward, a.pending.terminated = float32(step.Reward), step.Terminated
		a.episode = append(a.episode, a.pending)
	}
}

// chooseHold sets the hold once there are enough single steps to tell.
func (a *agent) chooseHold() {
	taken := a.seen + len(a.episode)
	if taken < leastDecisions {
		return
	}
	a.hold = suitableHold(slices.Concat(a.replay, a.episode))
	if a.breaks > 0 {
		a.hold = max(1, min(a.hold, taken/(leastHolds*a.breaks)))
	}
	if a.hold > 1 { // single steps say little about held ones
		a.replay, a.episode, a.seen = nil, nil, 0
	}
}

// narrow returns the vectors end to end, in float32.
func narrow(vectors ...[]float64) (joined []float32) {
	for _, x := range slices.Concat(vectors...) {
		joined = append(joined, float32(x))
	}
	return joined
}
