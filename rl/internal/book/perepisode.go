package book

import (
	"context"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

// PerEpisode returns the settings of kernel-q with fit: per_episode, or with
// modelBased those of kernel-hjb.
func PerEpisode(modelBased bool) rl.Settings { return &perEpisodeSettings{modelBased: modelBased} }

type perEpisodeSettings struct {
	common
	modelBased bool
	dynamics   dynamics
	tol        float64
	reach      int
	epsilon    discrete.Epsilon
}

// firstRounds is the most rounds of policy iteration that a new kernel gets.
const firstRounds = 5

func (s *perEpisodeSettings) Declare(p *param.Set, _ physics.Spec) {
	all := s.declare(p)
	if s.modelBased {
		s.dynamics = declareDynamics(p, all)
	}
	s.tol = p.Float("tol", 0.01, param.AtLeast(0), "mean Bellman error, or gain in it, below which a kernel is left alone")
	s.reach = p.Int("reach", 1, param.AtLeast(0), "the Bellman maximum is over the actions taken within so many steps; 0 for all actions")
	s.epsilon = discrete.DeclareEpsilon(p, discrete.Epsilon{Start: 0.1, Decay: 0.999, PerStep: true})
}

func (s *perEpisodeSettings) Estimate(job rl.Job) rl.Estimate {
	episodes, steps := job.ExpectedSize()
	longest, dims := float64(min(s.episodeLimit, s.capacity)), job.Env.ObservationSize+job.Env.Actions
	if job.Env.MaxSteps > 0 {
		longest = min(longest, float64(job.Env.MaxSteps))
	}
	fits := []kernel.Settings{s.critic}
	if s.modelBased {
		fits = append(fits, s.dynamics.model, s.dynamics.reward, s.dynamics.noise)
	}
	estimate := rl.Estimate{Seconds: steps * 1e-4}
	for _, fit := range fits {
		bytes, seconds := fitCost(fit, longest, dims)
		estimate.Bytes = max(estimate.Bytes, bytes)
		estimate.Seconds += episodes * seconds
	}
	estimate.Bytes += min(steps, float64(s.capacity)) * stepBytes(dims)
	return estimate
}

func (s *perEpisodeSettings) New(job rl.Job) rl.Agent {
	return &perEpisodeAgent{
		perEpisodeSettings: *s,
		job:                job,
		pairs:              newPairs(job.Env),
		recorder:           recorder{limit: min(s.episodeLimit, s.capacity)},
		values:             make([]float64, job.Env.Actions),
	}
}

// perEpisodeAgent solves a Bellman equation on each episode by itself, and acts
// ε-greedily on the patchwork of their answers.
type perEpisodeAgent struct {
	perEpisodeSettings
	job      rl.Job
	pairs    pairs
	recorder recorder
	episodes []storedEpisode // oldest first
	q        patchwork
	fitter   kernel.Fitter
	rounds   int
	values   []float64
}

type storedEpisode struct {
	*bellman
	settled bool // further solves would gain too little
}

func (a *perEpisodeAgent) Act(step *rl.Step) {
	if a.epsilon.Explores(step) {
		step.Action[0] = float64(discrete.Uniform(a.pairs.actions, step.Mask, step.Rand))
	} else {
		a.Greedy(step)
	}
}

func (a *perEpisodeAgent) Greedy(step *rl.Step) {
	for action := range a.values {
		a.values[action] = a.q.value(a.pairs.of(step.Observation, action))
	}
	discrete.Forbid(a.values, step.Mask)
	step.Action[0] = float64(discrete.Argmax(a.values, step.Rand))
}

func (a *perEpisodeAgent) Observe(step *rl.Step) bool {
	a.recorder.record(step)
	return step.Last()
}

func (a *perEpisodeAgent) Train(ctx context.Context) (rl.Stats, error) {
	steps := a.recorder.take()
	a.makeRoom(len(steps))
	if err := a.revisit(ctx); err != nil {
		return nil, err
	}
	newest, err := a.solve(ctx, steps)
	if err != nil {
		return nil, err
	}
	a.episodes = append(a.episodes, storedEpisode{bellman: newest})
	models, residual := make([]*kernel.Model, len(a.episodes)), 0.0
	for i, e := range a.episodes {
		models[i] = e.levelled()
		residual += e.residual
	}
	a.q.set(models)
	return rl.Stats{"bellman_error": residual / float64(len(models)), "model_size": float64(len(a.q.owners))}, nil
}

// makeRoom drops the oldest episodes until that many more steps fit.
func (a *perEpisodeAgent) makeRoom(steps int) {
	for i := len(a.episodes) - 1; i >= 0; i-- {
		if steps += len(a.episodes[i].steps); steps > a.capacity {
			a.episodes = a.episodes[i+1:]
			return
		}
	}
}

// revisit gives one more round to each older kernel that may still gain by it.
func (a *perEpisodeAgent) revisit(ctx context.Context) error {
	for i, e := range a.episodes {
		if e.settled || e.residual <= a.tol {
			continue
		}
		gain, err := e.improve(ctx, &a.fitter)
		if err != nil {
			return err
		}
		a.episodes[i].settled = gain <= a.tol
	}
	return nil
}

// solve fits Q to an episode's discounted returns, then improves it.
func (a *perEpisodeAgent) solve(ctx context.Context, steps []transition) (*bellman, error) {
	b, rng := observedBellman(a.pairs, a.gamma, steps), a.job.Rand("landmarks", a.rounds)
	a.rounds, b.reach = a.rounds+1, a.reach
	if a.modelBased {
		if err := a.dynamics.substitute(ctx, b, &a.fitter, rng); err != nil {
			return nil, err
		}
	}
	q, err := a.fitter.Regress(ctx, a.critic, a.pairs.taken(steps), linalg.RowVector(b.returns()), rng)
	if err == nil {
		err = b.start(ctx, q, a.critic.Reg)
	}
	for round, gain := 0, 1.0; err == nil && round < firstRounds && gain > 0 && b.residual > a.tol; round++ {
		gain, err = b.improve(ctx, &a.fitter)
	}
	return b, err
}

func (a *perEpisodeAgent) Save() []rl.Array { return a.q.save() }

func (a *perEpisodeAgent) Load(saved []rl.Array) error { return a.q.load(saved, len(a.pairs.point)) }
