package dqn

import (
	"math"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/nn"
	"rlsweep/rl/internal/offpolicy"
)

// Definition is the agent "dqn".
var Definition = rl.Definition{
	Name:     "dqn",
	Summary:  "deep Q-learning, with a replay and a target network",
	Revision: 1,
	Settings: func() rl.Settings { return new(settings) },
}

type settings struct {
	offpolicy.Settings
	network nn.Settings
	envs    int
	gamma   float64
	huber   bool

	epsStart, epsEnd float64
	epsSteps         int
	epsLinear        bool
}

func (s *settings) Declare(p *param.Set, _ physics.Spec) {
	unit, count := param.Between(0, 1), param.AtLeast(1)

	s.network = nn.Declare(p, nn.Defaults{Hidden: "64x64", Activation: "relu", Init: "uniform", Rate: 1e-3, Epsilon: 1e-8, MaxGradNorm: 10})
	s.envs = p.Int("envs", 1, param.Between(1, 1024), "environments played side by side")
	s.gamma = p.Float("gamma", 0.99, unit, "discount per step")
	s.huber = p.Choice("loss", "huber", []string{"huber", "squared"}, "penalty on the Bellman error") == "huber"

	s.Settings = offpolicy.Declare(p, offpolicy.Defaults{Capacity: 50_000, BatchSize: 64, LearningStarts: 64, TargetRate: 0.01})

	s.epsStart = p.Float("eps_start", 0.9, unit, "chance of a random action at first")
	s.epsEnd = p.Float("eps_end", 0.05, unit, "chance of a random action in the end")
	s.epsLinear = p.Choice("eps_schedule", "exponential", []string{"exponential", "linear"}, "how that chance falls") == "linear"
	s.epsSteps = p.Int("eps_steps", 1000, count, "the exponential's time constant, or the line's length")
	p.Main("lr", "gamma", "hidden", "capacity", "batch_size", "train_every", "target_every")
}

// epsilon is the chance of a random action after so many steps.
func (s *settings) epsilon(steps int) float64 {
	elapsed := float64(steps) / float64(s.epsSteps)
	left := max(0, 1-elapsed)
	if !s.epsLinear {
		left = math.Exp(-elapsed)
	}
	return s.epsEnd + float64((s.epsStart-s.epsEnd)*left)
}

func (*settings) Check(env physics.Spec) error { return discrete.Check(env) }

// Lanes is the agent's too. Here it tells beforehand how many environments a job opens.
func (s *settings) Lanes() int { return s.envs }

func (s *settings) Estimate(job rl.Job) rl.Estimate {
	_, steps := job.ExpectedSize()
	cost := s.network.Cost(job.Env.ObservationSize, job.Env.Actions)
	const playSeconds = 1e-5
	const recordBytes = 3 * 32 // their list is copied as it grows
	total := s.Settings.Estimate(job, 8*float64(job.Env.ObservationSize)+recordBytes, 4*float64(s.BatchSize)*cost.ForwardSeconds+cost.StepSeconds)
	total.Bytes += cost.Bytes + cost.TargetBytes
	total.Seconds += steps * (playSeconds + 4*cost.ForwardSeconds)
	return total
}
