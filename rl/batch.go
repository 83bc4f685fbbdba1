package rl

import "rlsweep/physics"

// Batcher is an [Agent] with lanes that can decide in several of them before it observes any.
// Their environments then work at once (see [physics.BeginSteps]), and Observe sees the
// steps in their usual order. The result is that of calling Act for each.
type Batcher interface {
	// Horizon is how many steps it can decide now, at least 1. Until it has observed the
	// last of them, it will neither ask for training nor change how it acts.
	Horizon() int
	// ActTogether is Act for each of the steps, which are in different lanes.
	ActTogether(steps []*Step)
}

// batch is the memory that decideAhead works in.
type batch struct {
	steps   []*Step
	envs    []physics.Env
	actions [][]float64
}

// decideAhead decides the next steps, at most one in each lane, and has their environments
// begin them. The loop still takes them one by one, and can evaluate, save or stop between
// any two: a lane's state then holds its action, and its tape does not.
func (t *training) decideAhead() {
	b := &t.batch
	b.steps, b.envs, b.actions = t.comingSteps(b.steps[:0]), b.envs[:0], b.actions[:0]
	if len(b.steps) == 0 {
		return
	}
	t.batcher.ActTogether(b.steps)
	for _, s := range b.steps {
		l := t.lanes[s.Lane]
		l.obeyMask()
		if finite(s.Action...) {
			b.envs, b.actions = append(b.envs, l.env), append(b.actions, s.Action)
		}
	}
	physics.BeginSteps(b.envs, b.actions)
}

// comingSteps opens the steps that nextLane will come to, as far as nothing can come between.
func (t *training) comingSteps(steps []*Step) []*Step {
	most := len(t.lanes)
	if t.learning() {
		most = t.batcher.Horizon()
	}
	for i := 0; i < len(t.lanes) && len(steps) < most; i++ {
		l, taken := t.lanes[(t.turn+i)%len(t.lanes)], t.taken+len(steps)
		if !l.playing && t.spentAt(t.started, taken) {
			if t.parted {
				continue
			}
			break // for the parting snapshot, which a longer job must be able to go on from
		}
		if t.ready(l, taken) != nil {
			break
		}
		steps = append(steps, l.nextStep())
	}
	return steps
}
