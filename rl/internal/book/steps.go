package book

import (
	"slices"

	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/linalg"
)

// transition is a stored step.
type transition struct {
	state, next []float64
	action      int
	reward      float64
	terminated  bool

	mask     []bool `state:"added"`
	nextMask []bool `state:"added"`
}

// discount is the weight of the next state's value. Truncation leaves it whole.
func (t transition) discount(gamma float64) float64 {
	if t.terminated {
		return 0
	}
	return gamma
}

// recorder collects the first steps of the episode under way.
type recorder struct {
	limit int
	steps []transition
}

func (r *recorder) record(s *rl.Step) {
	if len(r.steps) < r.limit {
		r.steps = append(r.steps, transition{
			state: slices.Clone(s.Observation), next: slices.Clone(s.Next),
			action: int(s.Action[0]), reward: s.Reward, terminated: s.Terminated,
			mask: slices.Clone(s.Mask), nextMask: slices.Clone(s.NextMask),
		})
	}
}

// take hands over the steps, and starts anew.
func (r *recorder) take() []transition {
	steps := r.steps
	r.steps = nil
	return steps
}

func rewards(steps []transition) []float64 {
	values := make([]float64, len(steps))
	for i, t := range steps {
		values[i] = t.reward
	}
	return values
}

// pairs is the space on which Q lives: a state, then an action in one-hot form.
type pairs struct {
	actions int
	point   []float64
}

func newPairs(env physics.Spec) pairs {
	return pairs{actions: env.Actions, point: make([]float64, env.ObservationSize+env.Actions)}
}

// of returns the point of a state and action, which is valid until the next call.
func (p pairs) of(state []float64, action int) []float64 {
	oneHot := p.point[copy(p.point, state):]
	clear(oneHot)
	oneHot[action] = 1
	return p.point
}

// taken returns a row for each step's state and action.
func (p pairs) taken(steps []transition) linalg.Matrix[float64] {
	points := linalg.New[float64](len(steps), len(p.point))
	for i, t := range steps {
		copy(points.Row(i), p.of(t.state, t.action))
	}
	return points
}
