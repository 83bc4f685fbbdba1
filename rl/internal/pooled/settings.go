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

	gamma                      float64
	capacity, episodeLimit     int
	hold                       holding
	valueTrace, advantageTrace trace
	roundShare                 float64
	iterations, sweeps         int
	momentum, settling, step   float64
	ageWeight, residualClip    float64
	crowdingCost, luckShare    float64
	alignment, taper           float64
	epsilon                    discrete.Epsilon
	exploreSteps               int
	persistence, stillDistance float64
	roles                      roles
}

// broadLandmarks are enough for an action's effects, which the taper keeps broad. More
// cost dearly, as each action has a system to factor.
const broadLandmarks = 250

// roles are an agent's fits. For HJB, advantage fits what the model misses, and users
// know it as "noise".
type roles struct {
	critic, advantage, actor, model, reward kernel.Settings
}

// Settings returns the parameters of a pooled agent.
func Settings(method Method) rl.Settings { return &settings{method: method} }

func (s *settings) Declare(p *param.Set, _ physics.Spec) {
	unit := param.Between(0, 1)
	s.gamma = p.Float("gamma", 0.991, unit, "discount per step")
	s.capacity = p.Int("capacity", 20000, param.AtLeast(1), "most decisions stored")
	s.hold = holding{
		steps:    p.Int("action_repeat", 2, param.AtLeast(1), "most steps for which a decision is held"),
		distance: p.Float("hold_distance", 0.3, param.AtLeast(0), "how far the state may move, in kernel widths, while a decision is held"),
	}
	s.declareFits(p)
	s.episodeLimit = p.Int("max_training_game_size", 1000, param.AtLeast(1), "most steps of an episode, from its start, to learn from")
	s.ageWeight = p.Float("age_weight", 0.005, param.AtLeast(0), "how much an episode of age counts beside crowding when steps are dropped")
	s.roundShare = p.Float("round_share", 0.007, unit, "share of all decisions so far that must be new for a round to run")
	s.valueTrace = trace{
		lambda:     p.Float("value_lambda", 0.9, unit, "λ of the returns that the value is fitted to"),
		greediness: p.Float("greediness", 0.55, unit, "0 values the actions taken, 1 the best ones"),
		optimism:   p.Float("optimism", 0.9, unit, "share of later bad surprises that those returns leave out"),
		cut:        p.Float("regret_cut", 0.5, unit, "share of what follows a mistaken action that they leave out"),
	}
	s.iterations = p.Int("iterations", 2, param.Between(1, 1000), "updates of the preferences in a round")
	s.sweeps = p.Int("sweeps", 1, param.Between(1, 1000), "fits of the value for each of those")
	s.advantageTrace.lambda = p.Float("advantage_lambda", 0.1, unit, "λ that smooths the residuals behind the advantages")
	s.residualClip = p.Float("residual_clip", 5, param.Above(0), "limit on those residuals, in medians of their size")
	s.luckShare = p.Float("luck_share", 0.9, unit, "share of the surprises just before a decision that is taken out of its own")
	s.momentum = p.Float("momentum", 0.6, unit, "share of the preferences kept at each update, at first")
	s.settling = p.Float("settling", 1, param.AtLeast(0), "how much the updates slow down for each 10000 decisions stored")
	s.step = 1 // the size of preferences means nothing to an argmax
	if s.method != Q {
		s.step = p.Float("step", 1.6, param.Above(0), "size of each update of the preferences, at first")
		s.stillDistance = p.Float("still_distance", 0.02, param.AtLeast(0), "a state that a decision moved less than this is at rest, and not sampled in")
	}
	s.crowdingCost = p.Float("crowding_cost", 0.3, param.AtLeast(0), "charge for lingering in well-known places, in median residuals")
	epsilon := discrete.Epsilon{Start: 0.6, End: 0.001, Decay: 0.94}
	if s.method == Q { // it has no other way to go on trying actions
		epsilon.End = 0.025
	}
	s.epsilon = discrete.DeclareEpsilon(p, epsilon)
	s.persistence = p.Float("persistence", 2, param.AtLeast(0), "how long a random action tends to be kept; 0 for one decision")
	s.exploreSteps = p.Int("explore_steps", 1000, param.AtLeast(0), "steps at the start of an episode that explore; the rest are greedy")
	p.Main("gamma", "capacity", "reg", "max_nystrom", "bandwidth", "action_repeat")
}

func (s *settings) declareFits(p *param.Set) {
	all := kernel.Declare(p, kernel.Settings{Kind: linalg.Matern32, Bandwidth: 0.8, Reg: 0.3, MaxNystrom: 500})
	if all.Reg < leastUsefulReg || all.Reg > mostUsefulReg {
		p.Warn("reg", "pooled fits learn well with reg from 0.1 to 3, and badly with %g; the book's 1e-9 suits only its own forms of `fit`", all.Reg)
	}
	s.alignment = p.Float("alignment", 0.5, param.Between(0, 0.99), "how far the kernel's shape follows the slopes of the value and the preferences")
	s.taper = p.Float("taper", 1, param.Between(0, 4), "how fast the ridge of an action's effects grows from broad shape to fine detail")
	r := &s.roles
	r.critic = all.DeclareRole(p, "critic", "the value")
	r.actor = all.WithReg(all.Reg/300).DeclareRole(p, "actor", "the preferences")
	effects := all
	effects.MaxNystrom = max(all.MaxNystrom/2, min(all.MaxNystrom, broadLandmarks))
	if s.method != HJB {
		r.advantage = effects.WithReg(4*all.Reg).DeclareRole(p, "advantage", "the advantages")
		return
	}
	r.model = effects.WithReg(7*all.Reg).DeclareRole(p, "model", "the state's change")
	r.reward = effects.WithReg(7*all.Reg).DeclareRole(p, "reward", "the reward")
	r.advantage = effects.WithReg(4*all.Reg).DeclareRole(p, "noise", "what the model misses")
}

// widest returns the smallest basis that holds every role's.
func (r roles) widest() kernel.Settings { return spanning(r.widestEffect(), r.critic, r.actor) }

// widestEffect is widest for the roles that depend on the action.
func (r roles) widestEffect() kernel.Settings { return spanning(r.advantage, r.model, r.reward) }

func spanning(all kernel.Settings, others ...kernel.Settings) kernel.Settings {
	for _, role := range others {
		all.MaxNystrom, all.Order = max(all.MaxNystrom, role.MaxNystrom), max(all.Order, role.Order)
	}
	return all
}

func (*settings) Check(env physics.Spec) error { return checkActions(env) }
