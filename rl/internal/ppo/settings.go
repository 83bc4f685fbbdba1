package ppo

import (
	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/nn"
)

// Definition is the agent "ppo".
var Definition = rl.Definition{
	Name:     "ppo",
	Summary:  "proximal policy optimisation, with a categorical or Gaussian policy network",
	Revision: 1,
	Settings: func() rl.Settings { return new(settings) },
}

type settings struct {
	network, valueNetwork nn.Settings
	logStd                float64

	envs, rolloutSteps  int
	gamma, lambda       float64
	monteCarlo          bool
	normalizeAdvantages bool

	normalizeObservations, normalizeRewards bool

	batchSize, epochs, valueEpochs int
	clip, targetKL                 float64
	clipSchedule                   nn.Schedule
	entropyWeight, valueWeight     float64
}

func (s *settings) Declare(p *param.Set, env physics.Spec) {
	unit, count, weight := param.Between(0, 1), param.AtLeast(1), param.AtLeast(0)

	s.network = nn.Declare(p, nn.Defaults{Hidden: "64x64", Activation: "tanh", Init: "normc", Rate: 1e-3, Epsilon: 1e-5, MaxGradNorm: 0.5})
	s.valueNetwork = s.network
	s.valueNetwork.OutputActivation = "none"
	s.valueNetwork.Rate = p.Float("value_lr", s.network.Rate, param.Above(0), "the value network's learning rate; lr unless set")
	p.When(env.Actions == 0, "continuous actions", func() {
		s.logStd = p.Float("log_std", -0.5, param.Between(-20, 20), "log standard deviation of each action at first")
	})

	s.envs = p.Int("envs", 1, param.Between(1, 1024), "environments played side by side")
	s.rolloutSteps = p.Int("rollout_steps", 1024, count, "steps in each environment between updates")
	s.gamma = p.Float("gamma", 0.999, unit, "discount per step")
	s.monteCarlo = p.Choice("returns", "gae", []string{"gae", "monte_carlo"}, "λ-returns, or standardised sums of rewards alone") == "monte_carlo"
	p.When(!s.monteCarlo, "returns: gae", func() {
		s.lambda = p.Float("gae_lambda", 0.97, unit, "0 trusts the value network, 1 the rewards")
		s.normalizeRewards = p.Bool("normalize_rewards", false, "divide rewards by the running spread of their discounted sums")
		p.Added("normalize_rewards", false)
	})
	s.normalizeObservations = p.Bool("normalize_observations", false, "standardise observations by their running mean and variance")
	p.Added("normalize_observations", false)
	s.normalizeAdvantages = p.Bool("normalize_advantages", true, "standardise the advantages of each minibatch")

	s.batchSize = p.Int("batch_size", 64, param.AtLeast(0), "steps in a minibatch; 0 is the whole rollout")
	s.epochs = p.Int("epochs", 10, count, "the policy's passes over a rollout")
	s.valueEpochs = p.Int("value_epochs", s.epochs, count, "the value network's passes; epochs unless set")
	s.clip = p.Float("clip", 0.2, param.Above(0), "how far a probability ratio may leave 1 and still gain")
	s.clipSchedule = nn.DeclareSchedule(p, "clip")
	s.targetKL = p.Float("target_kl", 0, weight, "the policy's update stops at 1.5 times this divergence; 0 is never")
	s.entropyWeight = p.Float("entropy_weight", 0.01, weight, "reward for an undecided policy")
	s.valueWeight = p.Float("value_weight", 0.5, weight, "weight of the squared value error in the loss")
	p.Main("lr", "gamma", "hidden", "envs", "rollout_steps", "batch_size", "epochs", "clip", "entropy_weight")
}

func (*settings) Check(physics.Spec) error { return nil }

// Lanes is the agent's too. Here it tells beforehand how many environments a job opens.
func (s *settings) Lanes() int { return s.envs }

func (s *settings) Estimate(job rl.Job) rl.Estimate {
	_, steps := job.ExpectedSize()
	cost := s.network.Cost(job.Env.ObservationSize, policyOutputs(job.Env))
	rollout := float64(s.envs) * float64(s.rolloutSteps)
	batch := rollout
	if s.batchSize > 0 {
		batch = min(batch, float64(s.batchSize))
	}
	const playSeconds = 1e-5
	passSeconds := 3*cost.ForwardSeconds + cost.StepSeconds/batch
	return rl.Estimate{
		Bytes:   2*cost.Bytes + rollout*float64(8*job.Env.ObservationSize+8*job.Env.ActionSize()+64) + 24*batch,
		Seconds: steps * (playSeconds + 4*cost.ForwardSeconds + float64(s.epochs+s.valueEpochs)*passSeconds),
	}
}

func policyOutputs(env physics.Spec) int {
	choices := 0
	for _, n := range env.Choices {
		choices += n
	}
	return max(env.Actions, len(env.Low), choices)
}
