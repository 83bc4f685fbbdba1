// Package pooled holds the default kernel agents, which fit one value and one
// table of action preferences to the pooled steps of many episodes.
package pooled

import (
	"context"
	"math"
	"math/rand/v2"

	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

type agent struct {
	settings
	job     rl.Job
	rounds  int
	episode int // the one under way
	began   int // the job's steps before it
	held    int // the latest decision

	replay replay
	design design
	critic critic
	judge  advantageFit
	model  dynamics
	actor  actor

	advantages  linalg.Matrix[float64] // actions × points
	preferences []float64
}

func (s *settings) New(job rl.Job) rl.Agent {
	a := &agent{settings: *s, job: job, episode: -1, preferences: make([]float64, job.Env.Actions)}
	a.replay.dims = job.Env.ObservationSize
	return a
}

// Act decides once in every few steps. Holding an action makes its effect stand
// out from the value's errors, and lets the replay span more episodes.
func (a *agent) Act(step *rl.Step) {
	if step.Episode != a.episode {
		a.episode, a.began = step.Episode, step.Taken
	}
	if elapsed := step.Taken - a.began; elapsed%a.repeat == 0 {
		a.held = a.decide(step, elapsed)
	}
	step.Action[0] = float64(a.held)
}

// decide stops exploring late in an episode: some goals are met only by a long run
// of right actions, which steady noise would never allow.
func (a *agent) decide(step *rl.Step, elapsed int) int {
	exploring := elapsed < a.exploreSteps
	if exploring && a.epsilon.Explores(step) {
		return step.Rand.IntN(len(a.preferences))
	}
	a.prefer(step.Observation)
	if exploring && a.method != Q {
		discrete.Softmax(a.preferences)
		return discrete.Sample(a.preferences, step.Rand)
	}
	return discrete.Argmax(a.preferences, step.Rand)
}

func (a *agent) prefer(state []float64) {
	if a.actor.policy == nil {
		clear(a.preferences)
		return
	}
	a.actor.policy.Predict(a.preferences, state)
}

func (a *agent) Greedy(step *rl.Step) {
	a.prefer(step.Observation)
	step.Action[0] = float64(discrete.Argmax(a.preferences, step.Rand))
}

func (a *agent) Observe(step *rl.Step) bool {
	if elapsed := step.Taken - a.began; elapsed < a.episodeLimit {
		if elapsed%a.repeat == 0 {
			a.replay.begin(step)
		}
		a.replay.extend(step, a.gamma)
		if step.Last() || elapsed+1 == a.episodeLimit {
			a.replay.end(step)
		}
	}
	return step.Last()
}

// Train takes in the new episode, and improves the policy on all stored steps.
func (a *agent) Train(ctx context.Context) (rl.Stats, error) {
	rng := a.job.Rand("pooled fit", a.rounds)
	a.rounds++
	if err := a.admit(ctx, rng); err != nil {
		return nil, err
	}
	a.chargeCrowding()
	for range a.iterations {
		if err := a.iterate(ctx); err != nil {
			return nil, err
		}
	}
	return rl.Stats{"bellman_error": a.bellmanError(), "model_size": float64(a.design.basis.Landmarks.Rows)}, nil
}

// iterate is one step of policy iteration.
func (a *agent) iterate(ctx context.Context) error {
	if err := a.critic.sweep(ctx, &a.settings, &a.design, a.replay.points); err != nil {
		return err
	}
	if err := a.estimateAdvantages(ctx); err != nil {
		return err
	}
	a.replay.noteRegrets(a.advantages)
	if a.method == PG {
		a.actor.toSoftmaxGradient(&a.design, a.advantages)
	}
	return a.actor.update(&a.settings, &a.design, a.advantages)
}

// admit makes room for the new episode, and brings the features and factors up to date.
func (a *agent) admit(ctx context.Context, rng *rand.Rand) error {
	r, d := &a.replay, &a.design
	if d.basis != nil {
		for i := r.fresh(); i < len(r.points); i++ {
			a.appraise(&r.points[i], r.state(i))
		}
	}
	r.evict(a.capacity, a.ageWeight, rng)
	if !d.stale(r) {
		if err := d.update(ctx, r); err != nil {
			return err
		}
		return a.factor()
	}
	a.actor.remember(d, r)
	if err := d.rebuild(ctx, &a.settings, r, a.job, rng); err != nil {
		return err
	}
	if err := a.factor(); err != nil {
		return err
	}
	a.actor.restore(d, a.job.Env.Actions)
	return nil
}

// factor prepares the two systems over all steps, which no iteration changes.
func (a *agent) factor() error {
	d := &a.design
	if err := a.critic.ridge.factor(d, a.settings.critic, d.grams...); err != nil {
		return err
	}
	return a.actor.ridge.factor(d, a.settings.actor, d.grams...)
}

// appraise says what the last round's fits make of a new point.
func (a *agent) appraise(p *point, state []float64) {
	features := a.design.featuresOf(p, state)
	p.value = linalg.Dot(features, a.critic.weights.Data)
	if p.isStep() {
		best := math.Inf(-1)
		for action := range a.judge.weights.Rows {
			best = max(best, linalg.Dot(features, a.judge.weights.Row(action)))
		}
		p.regret = best - linalg.Dot(features, a.judge.weights.Row(p.action))
	}
}

// chargeCrowding sets a toll on each step that grows with the points stored near it,
// which draws the policy out of a rut. Measuring it in residuals frees it from the
// rewards' units, and lets it fade as the value comes to fit.
func (a *agent) chargeCrowding() {
	for i := range a.replay.points {
		a.replay.points[i].toll = 0
	}
	unit := a.judge.medianSize(a.critic.residuals(a.replay.points, trace{}))
	a.replay.setTolls(a.crowdingCost*unit, a.design.basis.Landmarks.Rows)
}

// estimateAdvantages sets a.advantages, centred over the actions at each point.
func (a *agent) estimateAdvantages(ctx context.Context) error {
	points := a.replay.points
	residuals := a.critic.residuals(points, a.advantageTrace)
	if a.method == HJB {
		if err := a.model.lookAhead(ctx, &a.settings, &a.design, &a.replay, a.critic.weights); err != nil {
			return err
		}
		for i, p := range points {
			if p.isStep() {
				residuals[i] -= a.model.advantages.Row(p.action)[i]
			}
		}
	}
	if err := a.judge.fit(ctx, &a.settings, &a.design, &a.critic.ridge, points, residuals); err != nil {
		return err
	}
	a.design.apply(&a.advantages, a.judge.weights)
	if a.method == HJB {
		linalg.Axpy(a.advantages.Data, 1, a.model.advantages.Data)
	}
	centre(a.advantages, points)
	return nil
}

// bellmanError is the mean of |r − toll + γV(s′) − V(s)|.
func (a *agent) bellmanError() float64 {
	sum := 0.0
	for _, residual := range a.critic.residuals(a.replay.points, trace{}) {
		sum += math.Abs(residual)
	}
	return sum / float64(a.replay.steps)
}

func (a *agent) Save() []rl.Array {
	if a.actor.policy == nil {
		return nil
	}
	saved := a.actor.policy.Save("actor")
	if a.design.basis != nil {
		saved = append(saved, kernel.NewModel(a.design.basis, a.critic.weights).Save("critic")...)
	}
	return saved
}

func (a *agent) Load(saved []rl.Array) (err error) {
	if kernel.Saved(saved, "actor") {
		a.actor.policy, err = kernel.Load(saved, "actor", a.job.Env.ObservationSize, a.job.Env.Actions)
	}
	return err
}
