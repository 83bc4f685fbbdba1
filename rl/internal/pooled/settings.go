package pooled

import (
	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

// Method is what sets the four pooled agents apart.
type Method int

// The methods, each named for its agent.
const (
	Q   Method = iota // acts ε-greedily, and leans its values towards the Bellman maximum
	AC                // samples a softmax, moved by the natural gradient
	PG                // samples a softmax, moved by the plain gradient
	HJB               // as AC, with advantages from a fitted model of the dynamics
)

// Outside this range the fits follow noise, or hardly follow the data.
const leastUsefulReg, mostUsefulReg = 0.05, 3

type settings struct {
	method Method

	gamma                          float64
	capacity, episodeLimit, repeat int
	valueTrace, advantageTrace     trace
	iterations, sweeps             int
	momentum, step                 float64
	ageWeight, residualClip        float64
	exploreSteps                   int
	crowdingCost                   float64
	epsilon                        discrete.Epsilon

	// For HJB, advantage is the fit of what the model misses: the role "noise".
	critic, advantage, actor, model, reward kernel.Settings
}

// Settings returns the parameters of a pooled agent.
func Settings(method Method) rl.Settings { return &settings{method: method} }

func (s *settings) Declare(p *param.Set, _ physics.Spec) {
	unit := param.Between(0, 1)
	s.gamma = p.Float("gamma", 0.988, unit, "discount per step")
	s.capacity = p.Int("capacity", 20000, param.AtLeast(1), "most decisions stored")
	s.repeat = p.Int("action_repeat", 2, param.AtLeast(1), "steps for which each decision is held in training")
	s.declareFits(p)
	s.episodeLimit = p.Int("max_training_game_size", 1000, param.AtLeast(1), "most steps of an episode, from its start, to learn from")
	s.ageWeight = p.Float("age_weight", 0.005, param.AtLeast(0), "how much an episode of age counts beside crowding when steps are dropped")
	s.valueTrace = trace{
		lambda:     p.Float("value_lambda", 0.78, unit, "λ of the returns that the value is fitted to"),
		greediness: p.Float("greediness", 0.2, unit, "0 values the actions taken, 1 the best ones"),
		optimism:   p.Float("optimism", 0.8, unit, "share of later bad surprises that those returns leave out"),
	}
	iterations, sweeps := 2, 1
	if s.method == HJB { // its look-ahead costs more than all the rest
		iterations, sweeps = 1, 2
	}
	s.iterations = p.Int("iterations", iterations, param.Between(1, 1000), "updates of the preferences after each episode")
	s.sweeps = p.Int("sweeps", sweeps, param.Between(1, 1000), "fits of the value before each of those")
	s.advantageTrace.lambda = p.Float("advantage_lambda", 0.3, unit, "λ that smooths the residuals behind the advantages")
	s.residualClip = p.Float("residual_clip", 4, param.Above(0), "limit on those residuals, in medians of their size")
	s.momentum = p.Float("momentum", 0.6, unit, "share of the preferences kept at each update")
	s.step = 1 // the size of preferences means nothing to an argmax
	if s.method != Q {
		s.step = p.Float("step", 2, param.Above(0), "size of each update of the preferences")
	}
	s.exploreSteps = p.Int("explore_steps", 800, param.AtLeast(0), "steps at the start of an episode that explore; the rest are greedy")
	s.crowdingCost = p.Float("crowding_cost", 0.3, param.AtLeast(0), "charge for lingering in well-known places, in median residuals")
	s.epsilon = discrete.DeclareEpsilon(p, discrete.Epsilon{Start: 0.6, End: 0.005, Decay: 0.945})
}

func (s *settings) declareFits(p *param.Set) {
	all := kernel.Declare(p, kernel.Settings{Kind: linalg.Matern32, Bandwidth: 0.8, Reg: 0.3, MaxNystrom: 500})
	if all.Reg < leastUsefulReg || all.Reg > mostUsefulReg {
		p.Warn("reg", "pooled fits learn well with reg from 0.1 to 3, and badly with %g; the book's 1e-9 suits only its own forms of `fit`", all.Reg)
	}
	s.critic = all.DeclareRole(p, "critic", "the value")
	s.actor = all.WithReg(all.Reg/300).DeclareRole(p, "actor", "the preferences")
	if s.method != HJB {
		s.advantage = all.DeclareRole(p, "advantage", "the advantages")
		return
	}
	s.model = all.WithReg(all.Reg/3).DeclareRole(p, "model", "the state's change")
	s.reward = all.WithReg(all.Reg/3).DeclareRole(p, "reward", "the reward")
	s.advantage = all.DeclareRole(p, "noise", "what the model misses")
}

// widest returns the smallest basis that holds every role's.
func (s *settings) widest() kernel.Settings {
	all := s.critic
	for _, role := range []kernel.Settings{s.advantage, s.actor, s.model, s.reward} {
		all.MaxNystrom, all.Order = max(all.MaxNystrom, role.MaxNystrom), max(all.Order, role.Order)
	}
	return all
}

func (*settings) Check(env physics.Spec) error { return discrete.Check(env) }

func (s *settings) Estimate(job rl.Job) rl.Estimate {
	const flopsPerSecond, secondsPerStep = 2e10, 1e-5
	episodes, steps := job.ExpectedSize()
	actions, dims := float64(max(job.Env.Actions, 2)), float64(job.Env.ObservationSize)
	steps /= float64(s.repeat)
	n := min(float64(s.capacity), steps)
	m := s.widest().Features(n, job.Env.ObservationSize)
	squares, passes := actions+5, float64(2*s.sweeps)+3*actions
	if s.method == HJB {
		squares, passes = squares+1, passes+actions*(dims+10)
	}
	perEpisode := float64(s.iterations) * ((actions+2)*m*m*m/3 + 4*passes*n*m)
	return rl.Estimate{
		Bytes:   (1+spareRows)*n*(4*m+16*(dims+2*actions+8)) + 8*squares*m*m,
		Seconds: (episodes*perEpisode+steps*m*m*(2+1/rebuildShare))/flopsPerSecond + steps*float64(s.repeat)*secondsPerStep,
	}
}
