package controller

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"rlsweep/rl"
	"rlsweep/rl/internal/arrays"
	"rlsweep/rl/internal/linalg"
)

// trial is one episode played with one set of weights.
type trial struct {
	point         []float64 // the weights, on the tuner's chart
	reward, steps float64
	sights        [][]float64 // a sample of the observations
}

// tuner learns from trials which weights to try.
type tuner interface {
	// propose returns the point for the next trial, and the best known one.
	propose(ctx context.Context, h history, rng *rand.Rand) (next, best []float64, err error)
}

// history is what a tuner goes by.
type history struct {
	trials   []trial // oldest first
	played   int     // counts forgotten trials too
	progress float64 // the share of the job that is done
}

// chart maps weights from low to 1 onto the unit cube. A power above 1 gives more
// of the cube to weights near 0.
type chart struct{ low, power float64 }

func (c chart) point(weights []float64) []float64 {
	point := make([]float64, len(weights))
	for i, w := range weights {
		point[i] = (signedPower(w, 1/c.power) - c.low) / (1 - c.low)
	}
	return point
}

func (c chart) weights(point []float64) []float64 {
	weights := make([]float64, len(point))
	for i, x := range point {
		weights[i] = signedPower(c.low+float64(x*(1-c.low)), c.power)
	}
	return weights
}

func signedPower(x, power float64) float64 { return math.Copysign(math.Pow(math.Abs(x), power), x) }

type agent struct {
	job      rl.Job
	law      law
	tuner    tuner
	chart    chart
	capacity int

	current trial
	history
	trying, best []float64 // weights
}

func (a *agent) Act(step *rl.Step)    { a.law.act(step.Action, a.trying, step.Observation, step.Mask) }
func (a *agent) Greedy(step *rl.Step) { a.law.act(step.Action, a.best, step.Observation, step.Mask) }

func (a *agent) Observe(step *rl.Step) bool {
	a.current.reward += step.Reward
	a.current.see(step.Observation, step.Rand)
	a.current.steps++
	if a.job.TotalSteps > 0 {
		a.progress = float64(step.Taken+1) / float64(a.job.TotalSteps)
	} else {
		a.progress = float64(step.Episode+1) / float64(a.job.Episodes)
	}
	return step.Last()
}

func (a *agent) Train(ctx context.Context) (rl.Stats, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	a.current.point = a.chart.point(a.trying)
	a.trials = append(a.trials[max(0, len(a.trials)+1-a.capacity):], a.current)
	a.current = trial{}
	a.played++
	next, best, err := a.tuner.propose(ctx, a.history, a.job.Rand("tuning", a.played))
	if err != nil {
		return nil, err
	}
	a.trying, a.best = a.chart.weights(next), a.chart.weights(best)
	return rl.Stats{"model_size": float64(len(a.trials))}, nil
}

func (a *agent) Save() []rl.Array {
	return []rl.Array{{Name: a.law.name, Shape: slices.Clone(a.law.shape), Values: slices.Clone(a.best)}}
}

func (a *agent) Load(saved []rl.Array) error {
	weights, err := arrays.Find(saved, a.law.name, a.law.shape...)
	if err == nil {
		a.best, a.trying = slices.Clone(weights.Values), slices.Clone(weights.Values)
	}
	return err
}

func points(trials []trial) linalg.Matrix[float64] {
	m := linalg.New[float64](len(trials), len(trials[0].point))
	for i, t := range trials {
		copy(m.Row(i), t.point)
	}
	return m
}

func randomPoint(size int, rng *rand.Rand) []float64 {
	point := make([]float64, size)
	for i := range point {
		point[i] = rng.Float64()
	}
	return point
}
