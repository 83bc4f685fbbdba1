package book

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

// LSTD returns the settings of kernel-ac with fit: lstd, or with plainGradient
// those of kernel-pg.
func LSTD(plainGradient bool) rl.Settings { return &lstdSettings{plainGradient: plainGradient} }

type lstdSettings struct {
	common
	plainGradient bool
	actor         kernel.Settings
	maxStep       float64
}

func (s *lstdSettings) Declare(p *param.Set, _ physics.Spec) {
	all := s.declare(p)
	s.actor = all.WithReg(max(all.Reg, 1e-6)).DeclareRole(p, "actor", "the log-probabilities")
	s.maxStep = p.Float("max_step", 0.1, param.Above(0), "largest change of a log-probability after an episode")
}

func (s *lstdSettings) Estimate(job rl.Job) rl.Estimate {
	episodes, steps := job.ExpectedSize()
	stored, dims := min(steps, float64(s.capacity)), job.Env.ObservationSize+job.Env.Actions
	criticBytes, criticSeconds := fitCost(s.critic, stored, dims)
	actorBytes, actorSeconds := fitCost(s.actor, stored, job.Env.ObservationSize)
	rounds := episodes * stored / max(steps, 1)
	return rl.Estimate{
		Bytes:   criticBytes + actorBytes + stored*stepBytes(dims),
		Seconds: steps*2e-5 + rounds*(criticSeconds+actorSeconds)/2,
	}
}

func (s *lstdSettings) New(job rl.Job) rl.Agent {
	return &lstdAgent{
		lstdSettings: *s,
		job:          job,
		pairs:        newPairs(job.Env),
		recorder:     recorder{limit: s.episodeLimit},
		chances:      make([]float64, job.Env.Actions),
	}
}

// lstdAgent evaluates its policy on all stored steps after each episode, and then
// shifts the policy a little towards the better actions.
type lstdAgent struct {
	lstdSettings
	job      rl.Job
	pairs    pairs
	recorder recorder
	replay   []transition
	policy   *kernel.Model // log-probabilities; nil while the policy is uniform
	fitter   kernel.Fitter
	rounds   int
	chances  []float64
}

// leastChance keeps log-probabilities finite.
const leastChance = 1e-9

// preferences returns the policy's logits, valid until its or pi's next call.
func (a *lstdAgent) preferences(state []float64, mask []bool) []float64 {
	if a.policy == nil {
		clear(a.chances)
	} else {
		a.policy.Predict(a.chances, state)
	}
	discrete.Forbid(a.chances, mask)
	return a.chances
}

func (a *lstdAgent) pi(state []float64, mask []bool) []float64 {
	discrete.Softmax(a.preferences(state, mask))
	return a.chances
}

func (a *lstdAgent) Act(step *rl.Step) {
	step.Action[0] = float64(discrete.Sample(a.pi(step.Observation, step.Mask), step.Rand))
}

func (a *lstdAgent) Greedy(step *rl.Step) {
	step.Action[0] = float64(discrete.Argmax(a.preferences(step.Observation, step.Mask), step.Rand))
}

// Observe stops asking for training once the replay is full.
func (a *lstdAgent) Observe(step *rl.Step) bool {
	if len(a.replay) >= a.capacity {
		return false
	}
	a.recorder.record(step)
	return step.Last()
}

func (a *lstdAgent) Train(ctx context.Context) (rl.Stats, error) {
	a.replay = append(a.replay, a.recorder.take()...)
	a.replay = a.replay[max(0, len(a.replay)-a.capacity):]
	rng := a.job.Rand("landmarks", a.rounds)
	a.rounds++
	q, err := a.evaluate(ctx, rng)
	if err != nil {
		return nil, err
	}
	return a.improve(ctx, q, rng)
}

// evaluate fits the policy's Q: (K − γ·Σπ(a′|s′)·K′(a′))θ = r by ridge least squares.
func (a *lstdAgent) evaluate(ctx context.Context, rng *rand.Rand) (*kernel.Model, error) {
	points := a.pairs.taken(a.replay)
	basis := a.critic.NewBasis(points, rng)
	following := make([]float64, basis.Size())
	return a.fitter.Solve(ctx, basis, a.critic.Reg, linalg.RowVector(rewards(a.replay)), func(row []float64, i int) {
		t := a.replay[i]
		basis.Features(row, points.Row(i))
		for action, chance := range a.pi(t.next, t.nextMask) {
			basis.Features(following, a.pairs.of(t.next, action))
			linalg.Axpy(row, -t.discount(a.gamma)*chance, following)
		}
	})
}

// improve shifts log π at each stored state, and fits the policy to the result.
func (a *lstdAgent) improve(ctx context.Context, q *kernel.Model, rng *rand.Rand) (rl.Stats, error) {
	n, actions := len(a.replay), a.pairs.actions
	states, targets := linalg.New[float64](n, a.job.Env.ObservationSize), linalg.New[float64](actions, n)
	values, entropy := make([]float64, actions), 0.0
	for i, t := range a.replay {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for action := range values {
			values[action] = q.Value(a.pairs.of(t.state, action))
		}
		pi := a.pi(t.state, t.mask)
		entropy += discrete.Entropy(pi)
		if t.mask != nil {
			a.levelForbidden(values, pi, t.mask)
			pi = a.pi(t.state, nil)
		}
		a.shift(pi, values)
		copy(states.Row(i), t.state)
		for action, logChance := range pi {
			targets.Row(action)[i] = logChance
		}
	}
	policy, err := a.fitter.Regress(ctx, a.actor, states, targets, rng)
	if err != nil {
		return nil, err
	}
	a.policy = policy
	return rl.Stats{"entropy": entropy / float64(n), "model_size": float64(q.Landmarks.Rows)}, nil
}

// levelForbidden gives the forbidden actions the value that shift measures the others
// against, so that they neither move nor move the others.
func (s *lstdSettings) levelForbidden(q, pi []float64, mask []bool) {
	var sum, count float64
	for action, allowed := range mask {
		if allowed {
			sum += q[action]
			count++
		}
	}
	baseline := sum / count
	if s.plainGradient {
		baseline = linalg.Dot(pi, q)
	}
	for action, allowed := range mask {
		if !allowed {
			q[action] = baseline
		}
	}
}

// shift replaces one state's probabilities with the logarithms of better ones.
// It overwrites the state's action values q with the direction of the step.
func (s *lstdSettings) shift(pi, q []float64) {
	if s.plainGradient {
		floats.AddConst(-linalg.Dot(pi, q), q)
		floats.Mul(q, pi)
	} else {
		floats.AddConst(-floats.Sum(q)/float64(len(q)), q)
	}
	largest := max(slices.Max(q), -slices.Min(q), math.SmallestNonzeroFloat64)
	for action, chance := range pi {
		pi[action] = math.Log(max(chance, leastChance)) + float64(q[action]/largest*s.maxStep)
	}
	discrete.Softmax(pi)
	for action, chance := range pi {
		pi[action] = math.Log(max(leastChance, min(chance, 1-leastChance)))
	}
}

func (a *lstdAgent) Save() []rl.Array {
	if a.policy == nil {
		return nil
	}
	return a.policy.Save("actor")
}

func (a *lstdAgent) Load(saved []rl.Array) (err error) {
	if a.policy = nil; len(saved) > 0 {
		a.policy, err = kernel.Load(saved, "actor", a.job.Env.ObservationSize, a.pairs.actions)
	}
	return err
}
