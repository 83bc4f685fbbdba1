package remote

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"rlsweep/physics"
)

// lane is a Gymnasium environment in a worker.
type lane struct {
	crew   *crew
	worker *worker
	index  int // among the worker's
	spec   physics.Spec

	numberBytes int // of each number of an observation
	moments     []physics.Moments

	action          []float64
	begun, answered bool // the coming step
	held            held

	// What the latest reset or step gave.
	outcome physics.Outcome
	mask    []bool
	samples [][]float64
	numbers []float64 // behind the samples
	ending  []byte
}

// bridgeSpec is what the bridge says of an environment beyond the line protocol's spec.
type bridgeSpec struct {
	reply
	NumberBytes int               `json:"number_bytes"`
	Moments     []physics.Moments `json:"moments"`
	Layout      json.RawMessage   `json:"layout"`
}

func openLane(c *crew, w *worker, maxSteps int) (*lane, error) {
	asked, err := json.Marshal(request{Options: c.options, MaxSteps: maxSteps})
	if err != nil {
		return nil, err
	}
	answer, err := w.ask(openFrame, asked, "spec")
	if err != nil {
		return nil, err
	}
	l := &lane{crew: c, worker: w, index: w.lanes}
	w.lanes++
	var said bridgeSpec
	if err = decode(answer, &said); err == nil {
		l.spec, err = said.spec(c.name)
	}
	if err != nil {
		return nil, w.fail(fmt.Errorf("gave the spec %s: %w", excerpt(answer), err))
	}
	l.spec.Layout, l.numberBytes, l.moments = string(said.Layout), said.NumberBytes, said.Moments
	return l, nil
}

func (l *lane) Spec() physics.Spec { return l.spec }

func (l *lane) Reset(seed int64) ([]float64, error) {
	l.held.forget()
	request := order.AppendUint64(order.AppendUint64(nil, uint64(l.index)), uint64(seed))
	reply, err := l.worker.ask(resetFrame, request, "reset")
	if err == nil {
		_, err = l.take(reply)
	}
	return l.outcome.Observation, err
}

// BeginStep only notes the action. The first Step that follows sends those of all the job's lanes.
func (l *lane) BeginStep(action []float64) {
	l.action = append(l.action[:0], whole(action, l.spec.Choices)...)
	l.begun, l.answered = true, false
	l.worker.begun = append(l.worker.begun, l)
}

func (l *lane) Step(action []float64) (physics.Outcome, error) {
	if len(action) != l.spec.ActionSize() {
		return physics.Outcome{}, fmt.Errorf("an action has %d numbers, and %s takes %d", len(action), l.spec.Name, l.spec.ActionSize())
	}
	switch {
	case l.begun:
	case len(l.held.ahead) > 0:
		return l.continueHold(action)
	case l.held.announced.Steps > 1:
		return l.beginHold(action)
	default:
		l.BeginStep(action)
	}
	l.begun = false
	if !l.answered {
		l.crew.sendSteps()
		l.worker.collect()
	}
	if !l.answered {
		return physics.Outcome{}, l.worker.failure
	}
	return l.outcome, nil
}

// take keeps the first record of a reply, and returns the others.
func (l *lane) take(reply []byte) (rest []byte, err error) {
	r, rest, err := cutRecord(reply, l.spec.ObservationSize*l.numberBytes)
	if err != nil {
		return nil, l.worker.fail(err)
	}
	if r.failed {
		return nil, l.worker.refused("step", r.ending)
	}
	observation := decodeNumbers(l.outcome.Observation[:0], r.observation, l.numberBytes)
	if !finite(observation...) || !finite(r.reward) {
		return nil, l.worker.fail(fmt.Errorf("gave a number that is not finite: the reward %v and the observation %.1000s", r.reward, fmt.Sprint(observation)))
	}
	l.outcome = physics.Outcome{Observation: observation, Reward: r.reward, Terminated: r.terminated, Truncated: r.truncated}
	l.mask, l.ending = l.mask[:0], append(l.ending[:0], r.ending...)
	for _, allowed := range r.mask {
		l.mask = append(l.mask, allowed != 0)
	}
	l.numbers, l.answered = decodeNumbers(l.numbers[:0], r.samples, 8), true
	return rest, nil
}

func finite(values ...float64) bool {
	for _, x := range values {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return false
		}
	}
	return true
}

func (l *lane) Mask() []bool {
	if len(l.mask) == 0 {
		return nil
	}
	return l.mask
}

func (l *lane) Ending() physics.Ending {
	var last reply
	if len(l.ending) > 0 {
		_ = json.Unmarshal(l.ending, &last) // the bridge wrote it
	}
	return last.ending()
}

func (l *lane) Moments() []physics.Moments { return l.moments }

func (l *lane) SetMoments(moments []physics.Moments, frozen bool) {
	numbers := []float64{float64(l.index), 0}
	if frozen {
		numbers[1] = 1
	}
	for _, m := range moments {
		numbers = append(append(append(numbers, m.Count), m.Mean...), m.Variance...)
	}
	w := l.worker
	w.outgoing = appendNumbers(appendHeader(w.outgoing, lendFrame, 8*len(numbers)), numbers...)
}

// Samples splits the latest record's numbers: for each statistic a count, and then so many.
func (l *lane) Samples() [][]float64 {
	l.samples = l.samples[:0]
	for rest := l.numbers; len(rest) > 0; {
		end := 1 + int(rest[0])
		l.samples, rest = append(l.samples, rest[1:end]), rest[end:]
	}
	return l.samples
}

// Variables digests each variable of the user's modules and classes, by name, in the process
// of a Gymnasium environment. Environments in one process share those.
func Variables(env physics.Env) (digests map[string]string, err error) {
	l, ok := env.(*lane)
	if !ok {
		return nil, nil
	}
	reply, err := l.worker.ask(fingerprintFrame, nil, "the probe")
	if err == nil {
		err = json.Unmarshal(reply, &digests)
	}
	return digests, err
}

// HoldGenerator reports whether any of the [Variables] holds a random generator.
func HoldGenerator(digests map[string]string) bool {
	for _, digest := range digests {
		if strings.HasPrefix(digest, "generator ") {
			return true
		}
	}
	return false
}

// ProcessID names the process under which the worker, its parent and all that they started run.
func (l *lane) ProcessID() int { return l.worker.parent.ID() }

func (l *lane) Close() error {
	l.crew.leave()
	return nil
}
