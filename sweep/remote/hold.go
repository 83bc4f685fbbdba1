package remote

import (
	"errors"
	"slices"

	"rlsweep/physics"
)

// mostHeldSteps bounds a request, whose timeout grows with its steps.
const mostHeldSteps = 8

// radiusShare makes the worker stop just short of a hold's radius, as its sums round otherwise than
// the agent's. A step that it leaves is merely asked for; one too many could not be taken back.
const radiusShare = 1 - 1e-6

var errBrokenHold = errors.New("the agent changed an action that it had promised to hold")

// held is what a lane knows of its holds.
type held struct {
	announced      physics.Hold // for the coming step
	ahead          []byte       // the records of steps that the worker has taken, and Step has yet to give
	metric         []float64    // that the worker has
	request, reply []byte       // memory for those
}

// forget drops what is left of a hold, since a limit may have cut its episode short.
func (h *held) forget() { h.announced, h.ahead = physics.Hold{}, nil }

func (l *lane) Anticipate(hold physics.Hold) { l.held.announced = hold }

// beginHold has the worker take the steps of the announced hold, and gives the first.
func (l *lane) beginHold(action []float64) (physics.Outcome, error) {
	steps := min(l.held.announced.Steps, mostHeldSteps)
	l.action = append(l.action[:0], whole(action, l.spec.Choices)...)
	reply, err := l.worker.askWithin(l.worker.timeoutFor(steps), holdFrame, l.holdRequest(steps), "step")
	l.held.announced = physics.Hold{}
	if err != nil {
		return physics.Outcome{}, err
	}
	l.held.reply = append(l.held.reply[:0], reply...) // another lane may be heard before it is used up
	l.held.ahead = l.held.reply
	return l.continueHold(action)
}

func (l *lane) holdRequest(steps int) []byte {
	h := &l.held
	h.request = order.AppendUint64(h.request[:0], uint64(l.index))
	h.request = order.AppendUint64(h.request, uint64(steps))
	h.request = appendNumbers(h.request, radiusShare*h.announced.Radius)
	h.request = appendNumbers(h.request, l.action...)
	h.request = appendNumbers(h.request, l.outcome.Observation...)
	if !slices.Equal(h.metric, h.announced.Metric) {
		h.metric = append(h.metric[:0], h.announced.Metric...)
		h.request = appendNumbers(h.request, h.metric...)
	}
	return h.request
}

// continueHold gives a step that the worker has taken already.
func (l *lane) continueHold(action []float64) (outcome physics.Outcome, err error) {
	if !slices.Equal(l.action, whole(action, l.spec.Choices)) {
		return outcome, errBrokenHold
	}
	if l.held.ahead, err = l.take(l.held.ahead); err != nil {
		return outcome, err
	}
	return l.outcome, nil
}
