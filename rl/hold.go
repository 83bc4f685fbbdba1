package rl

import "rlsweep/physics"

// Holder is an [Agent] that keeps an action for several steps, and can say so beforehand.
// An environment in another process then needs one request for them all. The result is the same.
type Holder interface {
	// Hold is what it promises of the action that Act or Greedy has just chosen. The zero value promises nothing.
	Hold() physics.Hold
}

// passHolds lets a lane's environment hear of the agent's holds, where both can.
func (l *lane) passHolds(agent Agent) {
	// A normaliser may be lent new statistics between any two steps.
	if l.normaliser != nil || l.spec.ObservationSize > physics.MostHeldNumbers {
		return
	}
	if anticipator, ok := physics.Find[physics.Anticipator](l.env); ok {
		l.holder, _ = agent.(Holder)
		l.anticipator = anticipator
	}
}

// announceHold follows the agent's choice of an action.
func (l *lane) announceHold() {
	if l.holder != nil && l.step.Mask == nil { // under a mask, the action taken may not be the agent's
		l.anticipator.Anticipate(l.holder.Hold())
	}
}
