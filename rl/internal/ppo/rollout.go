package ppo

import (
	"math"
	"slices"

	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/nn"
)

// rollout holds the steps since the last update, in the order played, so that
// the lanes' episodes interleave.
type rollout struct {
	steps              []record
	observations, next []float32
	actions            []float64
	masks              discrete.Masks
	width, actionWidth int

	following []*record // for each lane, while going backwards
}

type record struct {
	lane                  int
	reward, logProb       float64
	terminated, truncated bool

	value, target float64 // the value network's estimate, and what it should learn
}

func (r *record) advantage() float64 { return r.target - r.value }

func newRollout(env physics.Spec, lanes, size int) *rollout {
	return &rollout{
		steps:        make([]record, 0, size),
		observations: make([]float32, size*env.ObservationSize),
		next:         make([]float32, size*env.ObservationSize),
		actions:      make([]float64, size*env.ActionSize()),
		width:        env.ObservationSize,
		actionWidth:  env.ActionSize(),
		following:    make([]*record, lanes),
	}
}

func (r *rollout) add(step *rl.Step, action []float64, logProb float64) {
	i := len(r.steps)
	nn.Narrow(r.observations[i*r.width:], step.Observation)
	nn.Narrow(r.next[i*r.width:], step.Next)
	copy(r.action(i), action)
	r.masks.Set(i, step.Mask)
	r.steps = append(r.steps, record{lane: step.Lane, reward: step.Reward, logProb: logProb, terminated: step.Terminated, truncated: step.Truncated})
}

func (r *rollout) reset() { r.steps = r.steps[:0] }

func (r *rollout) action(i int) []float64 { return r.actions[i*r.actionWidth:][:r.actionWidth] }

// setReturns makes each target the λ-return G = reward + γ·((1 − λ)·V′ + λ·G′).
// Where an episode is cut short, by its limit or the rollout's end, it is
// reward + γ·nextValue(i).
func (r *rollout) setReturns(gamma, lambda float64, nextValue func(i int) float64) {
	clear(r.following)
	for i := range slices.Backward(r.steps) {
		step := &r.steps[i]
		step.target = step.reward
		switch after := r.following[step.lane]; {
		case step.terminated:
		case step.truncated || after == nil:
			step.target += float64(gamma * nextValue(i))
		default:
			step.target += float64(gamma * (after.value + float64(lambda*after.advantage())))
		}
		r.following[step.lane] = step
	}
}

// standardiser maps numbers to a mean of 0 and a standard deviation of 1.
type standardiser struct{ mean, scale float64 }

func (s standardiser) apply(x float64) float64 { return (x - s.mean) * s.scale }

// standardise fits a standardiser to some figures. One alone has no spread, and is
// left as it is.
func standardise(figures []float64) standardiser {
	if len(figures) < 2 {
		return standardiser{scale: 1}
	}
	var mean, squares float64
	for _, x := range figures {
		mean += x / float64(len(figures))
	}
	for _, x := range figures {
		squares += float64((x - mean) * (x - mean))
	}
	return standardiser{mean, 1 / (math.Sqrt(squares/float64(len(figures)-1)) + 1e-8)}
}

// minibatch holds the figures of some steps side by side.
type minibatch struct {
	rows                          []int // in the rollout
	logProbs, advantages, targets []float64
}

// gather reads the listed steps in a loop of their own, in which cache misses overlap.
func (m *minibatch) gather(r *rollout, rows []int) {
	sized := func(x []float64) []float64 { return slices.Grow(x[:0], len(rows))[:len(rows)] }
	logProbs, advantages, targets := sized(m.logProbs), sized(m.advantages), sized(m.targets)
	for k, i := range rows {
		step := &r.steps[i]
		logProbs[k], advantages[k], targets[k] = step.logProb, step.advantage(), step.target
	}
	*m = minibatch{rows, logProbs, advantages, targets}
}

// part is so many steps, from the first on.
func (m *minibatch) part(first, steps int) minibatch {
	return minibatch{m.rows[first:][:steps], m.logProbs[first:][:steps], m.advantages[first:][:steps], m.targets[first:][:steps]}
}
