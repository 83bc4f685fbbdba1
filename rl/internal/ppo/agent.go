// Package ppo is proximal policy optimisation with a clipped objective. The policy and the
// value have a network each. docs/networks.md has the equations.
//
// The agent collects the steps of all lanes in a rollout (rollout.go). When that is full, Train
// normalises it (normalise.go), works out its λ-returns, makes several epochs of minibatch steps
// (train.go), and forgets it. A distribution turns the policy's outputs into actions, and
// differentiates them: a softmax, one for each part of an action (choices.go), or a Gaussian.
package ppo

import (
	"cmp"
	"math/rand/v2"

	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/linalg"
	"rlsweep/rl/internal/nn"
)

type agent struct {
	*settings
	job   rl.Job
	clock nn.Clock
	left  float64 // the share of the job that was to come when the rollout began

	policy, value         *nn.Network
	policyAdam, valueAdam *nn.Adam
	actions               distribution
	tensors               []nn.Tensor
	normaliser            normaliser
	rollout               *rollout
	rng                   *rand.Rand // shuffles minibatches

	// Each lane's latest action as it was drawn, before the environment's bounds cut it.
	drawn    linalg.Matrix[float64]
	logProbs []float64

	minibatch        minibatch
	order            []int
	inputs, gradient nn.Batch
	taken            linalg.Matrix[float64] // a minibatch's actions
	stats            rl.Stats
}

func (s *settings) New(job rl.Job) rl.Agent {
	env := job.Env
	a := &agent{
		settings:   s,
		job:        job,
		left:       1,
		normaliser: s.newNormaliser(env.ObservationSize),
		policy:     s.network.New(env.ObservationSize, policyOutputs(env)),
		value:      s.valueNetwork.New(env.ObservationSize, 1),
		rollout:    newRollout(env, s.envs, s.envs*s.rolloutSteps),
		rng:        job.Rand("minibatches", 0),
		drawn:      linalg.New[float64](s.envs, env.ActionSize()),
		logProbs:   make([]float64, s.envs),
		stats:      rl.Stats{},
	}
	const nearlyIndifferent = 0.01
	s.network.Initialise(a.policy, nearlyIndifferent, job.Rand("policy weights", 0))
	s.valueNetwork.Initialise(a.value, 1, job.Rand("value weights", 0))
	a.tensors = append(a.policy.Tensors("policy"), a.value.Tensors("value")...)
	a.valueAdam = s.valueNetwork.NewAdam(a.value.Parameters)
	if env.Actions > 0 {
		a.actions, a.policyAdam = newCategorical(env.Actions), s.network.NewAdam(a.policy.Parameters)
		return a
	} else if env.Choices != nil {
		a.actions, a.policyAdam = newMultiCategorical(env.Choices), s.network.NewAdam(a.policy.Parameters)
		return a
	}
	g := newGaussian(env.Low, env.High, s.logStd)
	a.actions, a.policyAdam = g, s.network.NewAdam(a.policy.Parameters, g.logStd)
	a.tensors = append(a.tensors, nn.Tensor{Name: "log_std", Shape: []int{len(env.Low)}, Values: g.logStd.Values})
	return a
}

// consider sets the distribution of actions to the policy's at a step's observation.
func (a *agent) consider(step *rl.Step) {
	a.inputs.Resize(1, len(step.Observation))
	nn.Narrow(a.inputs.Data, step.Observation)
	a.normaliser.apply(a.inputs.Data)
	a.setActions(a.policy.Forward(a.inputs).Data, step.Mask)
}

// setActions sets the distribution from the policy's outputs, which it spoils. A forbidden
// action has probability 0, and so its output gets no gradient.
func (a *agent) setActions(outputs []float32, mask []bool) {
	discrete.Forbid(outputs, mask)
	a.actions.set(outputs)
}

func (a *agent) Act(step *rl.Step) {
	a.consider(step)
	a.explore(step)
}

// explore draws the step's action from the distribution that is set.
func (a *agent) explore(step *rl.Step) {
	drawn := a.drawn.Row(step.Lane)
	a.actions.sample(drawn, step.Rand)
	a.logProbs[step.Lane] = a.actions.logProb(drawn)
	copy(step.Action, drawn)
	a.actions.confine(step.Action)
}

func (a *agent) Greedy(step *rl.Step) {
	a.consider(step)
	a.actions.mode(step.Action, step.Rand)
	a.actions.confine(step.Action)
}

func (a *agent) Observe(step *rl.Step) bool {
	a.clock.Tick(step)
	a.rollout.add(step, a.drawn.Row(step.Lane), a.logProbs[step.Lane])
	return len(a.rollout.steps) == a.envs*a.rolloutSteps
}

func (a *agent) Save() []rl.Array { return append(nn.Save(a.tensors), a.normaliser.save()...) }

func (a *agent) Load(saved []rl.Array) error {
	return cmp.Or(nn.Load(a.tensors, saved), a.normaliser.load(saved))
}
