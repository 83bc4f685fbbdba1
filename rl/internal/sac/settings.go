package sac

import (
	"fmt"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/nn"
	"rlsweep/rl/internal/offpolicy"
)

// Definition is the agent "sac".
var Definition = rl.Definition{
	Name:     "sac",
	Summary:  "soft actor-critic, with a squashed Gaussian policy, two critics and a learned temperature",
	Revision: 1,
	Settings: func() rl.Settings { return new(settings) },
}

type settings struct {
	offpolicy.Settings
	network, criticNetwork nn.Settings
	envs                   int
	gamma                  float64

	firstTemperature float64
	learnTemperature bool
	entropyPerDim    float64
}

func (s *settings) Declare(p *param.Set, _ physics.Spec) {
	s.network = nn.Declare(p, nn.Defaults{Hidden: "64x64", Activation: "relu", Init: "uniform", Rate: 1e-3, Epsilon: 1e-8})
	s.criticNetwork = s.network
	s.criticNetwork.OutputActivation = "none"
	s.criticNetwork.Rate = p.Float("value_lr", s.network.Rate, param.Above(0), "the critics' learning rate; lr unless set")
	s.envs = p.Int("envs", 1, param.Between(1, 1024), "environments played side by side")
	s.gamma = p.Float("gamma", 0.99, param.Between(0, 1), "discount per step")
	s.Settings = offpolicy.Declare(p, offpolicy.Defaults{Capacity: 1_000_000, BatchSize: 128, LearningStarts: 100, TargetRate: 0.005})

	s.firstTemperature = p.Float("temperature", 1, param.Between(1e-12, 1e12), "weight of the policy's entropy, at first")
	s.learnTemperature = p.Bool("learn_temperature", true, "steer that weight so that the entropy meets its target")
	p.When(s.learnTemperature, "learn_temperature: true", func() {
		s.entropyPerDim = p.Float("target_entropy_per_dim", -1, param.Between(-20, mostEntropy), "that target, for each dimension of the action")
	})
	p.Main("lr", "gamma", "hidden", "capacity", "batch_size", "target_rate")
}

// mostEntropy is just under log 2, the entropy of a uniform draw from −1 to 1.
const mostEntropy = 0.68

// widestRange takes the largest float32, which often stands for no bound, for none.
const widestRange = 1e30

func (*settings) Check(env physics.Spec) error {
	if env.Actions > 0 {
		return fmt.Errorf("this agent needs continuous actions, and those of %s are discrete; use ppo or dqn", env.Name)
	}
	for i, low := range env.Low {
		if !(env.High[i]-low < widestRange) {
			return fmt.Errorf("this agent needs bounded actions, and action %d of %s runs from %g to %g; give it bounds, or use ppo", i, env.Name, low, env.High[i])
		}
	}
	return nil
}

// Lanes is the agent's too. Here it tells beforehand how many environments a job opens.
func (s *settings) Lanes() int { return s.envs }

func (s *settings) Estimate(job rl.Job) rl.Estimate {
	_, steps := job.ExpectedSize()
	states, dims := job.Env.ObservationSize, len(job.Env.Low)
	policy, critic := s.network.Cost(states, 2*dims), s.network.Cost(states+dims, 1)
	const playSeconds, drawSeconds = 1e-5, 1e-7
	rowSeconds := 4*policy.ForwardSeconds + 12*critic.ForwardSeconds + drawSeconds*float64(dims)
	minibatchSeconds := float64(s.BatchSize)*rowSeconds + policy.StepSeconds + 2*critic.StepSeconds
	cost := s.Settings.Estimate(job, 4*float64(layout{states, dims}.width()), minibatchSeconds)
	cost.Bytes += policy.Bytes + 2*(critic.Bytes+critic.TargetBytes)
	cost.Seconds += steps * (playSeconds + 4*policy.ForwardSeconds)
	return cost
}
