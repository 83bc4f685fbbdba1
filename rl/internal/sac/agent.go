// Package sac is soft actor-critic, after Haarnoja et al., 2018. Within it, actions run from −1 to 1.
// docs/networks.md has the equations.
//
// The policy gives a Gaussian for each dimension of the action, and tanh squashes a draw from it
// into the bounds (draw.go). Steps go into a ring. A round of training (train.go) draws minibatches
// from it, and steps the two critics, the policy and the temperature.
package sac

import (
	"fmt"
	"math"
	"math/rand/v2"

	"rlsweep/physics/exact"
	"rlsweep/rl"
	"rlsweep/rl/internal/nn"
	"rlsweep/rl/internal/offpolicy"
)

type agent struct {
	*settings
	layout
	job   rl.Job
	clock nn.Clock

	policy           *nn.Network // gives each dimension's mean, and then each one's log σ
	critics, targets [2]*nn.Network
	logTemperature   nn.Parameters
	tensors          []nn.Tensor

	policyAdam, criticAdam, temperatureAdam *nn.Adam

	replay offpolicy.Ring
	rng    *rand.Rand // draws minibatches, and the actions tried in them

	slots                   []int
	inputs, pairs, gradient nn.Batch // pairs are an observation and an action, as critics take them
	draws                   []draw
	logProbs, goals         []float64
	stats                   rl.Stats
}

// layout is that of a row of the replay: observation, action, next observation,
// reward, and the discount on what follows.
type layout struct{ states, dims int }

func (l layout) nextAt() int   { return l.states + l.dims }
func (l layout) rewardAt() int { return l.nextAt() + l.states }
func (l layout) width() int    { return l.rewardAt() + 2 }

func (s *settings) New(job rl.Job) rl.Agent {
	l := layout{job.Env.ObservationSize, len(job.Env.Low)}
	a := &agent{
		settings:       s,
		layout:         l,
		job:            job,
		policy:         s.network.New(l.states, 2*l.dims),
		logTemperature: nn.NewParameters(1),
		replay:         offpolicy.NewRing(s.Capacity, l.width()),
		rng:            job.Rand("minibatches", 0),
		slots:          make([]int, s.BatchSize),
		draws:          make([]draw, nn.Chunk*l.dims),
		logProbs:       make([]float64, nn.Chunk),
		goals:          make([]float64, nn.Chunk),
		stats:          rl.Stats{},
	}
	const nearlyIndifferent = 0.01
	s.network.Initialise(a.policy, nearlyIndifferent, job.Rand("policy weights", 0))
	a.tensors = a.policy.Tensors("policy")
	for i := range a.critics {
		a.critics[i], a.targets[i] = s.criticNetwork.New(l.nextAt(), 1), s.criticNetwork.New(l.nextAt(), 1)
		s.criticNetwork.Initialise(a.critics[i], 1, job.Rand("q weights", i))
		copy(a.targets[i].Values, a.critics[i].Values)
		a.tensors = append(a.tensors, a.critics[i].Tensors(fmt.Sprint("q", i+1))...)
	}
	a.logTemperature.Values[0] = float32(math.Log(s.firstTemperature))
	a.tensors = append(a.tensors, nn.Tensor{Name: "log_temperature", Shape: []int{1}, Values: a.logTemperature.Values})

	a.policyAdam = s.network.NewAdam(a.policy.Parameters)
	a.criticAdam = s.criticNetwork.NewAdam(a.critics[0].Parameters, a.critics[1].Parameters)
	undecayed := s.network
	undecayed.WeightDecay = 0
	a.temperatureAdam = undecayed.NewAdam(a.logTemperature)
	return a
}

func (a *agent) Act(step *rl.Step) { a.explore(step, a.policy.Predict(step.Observation)) }

// explore draws an action from the policy's outputs, or evenly until training starts.
func (a *agent) explore(step *rl.Step, outputs []float32) {
	for i := range step.Action {
		if step.Taken < a.LearningStarts {
			step.Action[i] = a.stretch(i, float64(2*float64(step.Rand.Float64()))-1)
		} else {
			var d draw
			d.set(outputs[i], outputs[a.dims+i], exact.Normal(step.Rand))
			d.squash()
			step.Action[i] = a.stretch(i, d.action)
		}
	}
}

func (a *agent) Greedy(step *rl.Step) {
	for i, mean := range a.policy.Predict(step.Observation)[:a.dims] {
		step.Action[i] = a.stretch(i, exact.Tanh(float64(mean)))
	}
}

// stretch takes dimension i of an action to the environment's range.
func (a *agent) stretch(i int, action float64) float64 {
	low, high := a.job.Env.Low[i], a.job.Env.High[i]
	return min(low+float64((action+1)/2*(high-low)), high)
}

// shrink undoes stretch.
func (a *agent) shrink(i int, action float64) float64 {
	low, high := a.job.Env.Low[i], a.job.Env.High[i]
	if low == high {
		return 0
	}
	return 2*(action-low)/(high-low) - 1
}

func (a *agent) Observe(step *rl.Step) bool {
	a.clock.Tick(step)
	row := a.replay.Row(a.replay.Add())
	nn.Narrow(row, step.Observation)
	for i, action := range step.Action {
		row[a.states+i] = float32(a.shrink(i, action))
	}
	nn.Narrow(row[a.nextAt():], step.Next)
	row[a.rewardAt()], row[a.rewardAt()+1] = float32(step.Reward), float32(a.gamma)
	if step.Terminated {
		row[a.rewardAt()+1] = 0
	}
	if a.MovesTargetAfter(a.replay.Added()) {
		for i, target := range a.targets {
			target.MoveTowards(a.critics[i], a.TargetRate)
		}
	}
	return a.TrainsAfter(a.replay.Added())
}

func (a *agent) Save() []rl.Array { return nn.Save(a.tensors) }

func (a *agent) Load(saved []rl.Array) error { return nn.Load(a.tensors, saved) }
