package ppo

import (
	"context"
	"math"
	"slices"

	"rlsweep/rl"
	"rlsweep/rl/internal/linalg"
	"rlsweep/rl/internal/nn"
)

// klSlack is how far past target_kl the policy may go before its update stops.
const klSlack = 1.5

// Train learns from the rollout, then forgets it.
func (a *agent) Train(ctx context.Context) (rl.Stats, error) {
	defer a.beginRollout()
	a.normaliser.absorb(a.rollout, a.gamma)
	a.order = a.order[:0]
	for i := range a.rollout.steps {
		a.order = append(a.order, i)
	}
	if err := a.setTargets(ctx); err != nil {
		return nil, err
	}
	size := len(a.order)
	if a.batchSize > 0 {
		size = min(size, a.batchSize)
	}
	u := update{policyEpochs: a.epochs}
	for ; u.epoch < max(u.policyEpochs, a.valueEpochs); u.epoch++ {
		if size < len(a.order) {
			a.rng.Shuffle(len(a.order), func(i, j int) { a.order[i], a.order[j] = a.order[j], a.order[i] })
		}
		for rows := range slices.Chunk(a.order, size) {
			if err := a.learn(ctx, &u, rows); err != nil {
				return nil, err
			}
		}
	}
	return a.report(&u), nil
}

func (a *agent) beginRollout() {
	a.rollout.reset()
	a.left = a.clock.Left(a.job)
}

// update is the progress of one call of Train.
type update struct {
	epoch, policyEpochs int
	policy              policyTotals
	value               valueTotals
}

// These are sums over every visit to a step.
type (
	policyTotals struct{ visits, loss, entropy, kl, clipped float64 }
	valueTotals  struct{ visits, squaredError float64 }
)

func (a *agent) setTargets(ctx context.Context) error {
	r := a.rollout
	for rows := range slices.Chunk(a.order, nn.Chunk) {
		if err := ctx.Err(); err != nil {
			return err
		}
		nn.Gather(&a.inputs, r.observations, r.width, rows)
		for k, value := range a.value.Forward(a.inputs).Data {
			r.steps[rows[k]].value = float64(value)
		}
	}
	if !a.monteCarlo {
		r.setReturns(a.gamma, a.lambda, func(i int) float64 {
			return float64(a.value.Forward(linalg.Shape(r.next[i*r.width:], 1, r.width)).Data[0])
		})
		return nil
	}
	// Values are then in standardised units, and cannot stand in for rewards.
	r.setReturns(a.gamma, 1, func(int) float64 { return 0 })
	a.minibatch.gather(r, a.order)
	returns := standardise(a.minibatch.targets)
	for i := range r.steps {
		r.steps[i].target = returns.apply(r.steps[i].target)
	}
	return nil
}

// learn takes one step on a minibatch, with those networks that have epochs left.
func (a *agent) learn(ctx context.Context, u *update, rows []int) error {
	klBefore := u.policy.kl
	if err := a.addGradients(ctx, u, rows); err != nil {
		return err
	}
	if kl := (u.policy.kl - klBefore) / float64(len(rows)); a.targetKL > 0 && kl > klSlack*a.targetKL {
		u.policyEpochs = u.epoch
		a.policyAdam.Discard()
	}
	optimisers := make([]*nn.Adam, 0, 2)
	if u.epoch < u.policyEpochs {
		optimisers = append(optimisers, a.policyAdam)
	}
	if u.epoch < a.valueEpochs {
		optimisers = append(optimisers, a.valueAdam)
	}
	return a.network.Step(a.left, optimisers...)
}

func (a *agent) addGradients(ctx context.Context, u *update, rows []int) error {
	a.minibatch.gather(a.rollout, rows)
	advantages, share := standardiser{scale: 1}, 1/float64(len(rows))
	if a.normalizeAdvantages {
		advantages = standardise(a.minibatch.advantages)
	}
	for first := 0; first < len(rows); first += nn.Chunk {
		if err := ctx.Err(); err != nil {
			return err
		}
		chunk := rows[first:min(first+nn.Chunk, len(rows))]
		part := a.minibatch.part(first, len(chunk))
		nn.Gather(&a.inputs, a.rollout.observations, a.rollout.width, chunk)
		if u.epoch < u.policyEpochs {
			nn.Gather(&a.taken, a.rollout.actions, a.rollout.actionWidth, chunk)
			a.addPolicyGradient(&u.policy, part, advantages, share)
		}
		if u.epoch < a.valueEpochs {
			a.addValueGradient(&u.value, part.targets, share)
		}
	}
	return nil
}

// addPolicyGradient differentiates share times each step's loss,
//
//	−min(ρ·A, clip(ρ, 1 − ε, 1 + ε)·A) − entropy_weight·H,  with ρ = π(a|s)/π_old(a|s).
func (a *agent) addPolicyGradient(totals *policyTotals, steps minibatch, advantages standardiser, share float64) {
	outputs, clip := a.policy.Forward(a.inputs), a.clipSchedule.At(a.clip, a.left)
	a.gradient.Resize(outputs.Rows, outputs.Cols)
	for k, oldLogProb := range steps.logProbs {
		action := a.taken.Row(k)
		a.setActions(outputs.Row(k), a.rollout.masks.At(steps.rows[k]))
		logRatio := a.actions.logProb(action) - oldLogProb
		ratio, advantage := math.Exp(logRatio), advantages.apply(steps.advantages[k])

		gain := ratio * advantage
		slope := gain // by the log-probability
		if capped := max(1-clip, min(ratio, 1+clip)) * advantage; capped < gain {
			gain, slope = capped, 0
			totals.clipped++
		}
		a.actions.backward(a.gradient.Row(k), action, -share*slope, -share*a.entropyWeight)

		totals.visits++
		totals.loss -= gain
		totals.entropy += a.actions.entropy()
		totals.kl += ratio - 1 - logRatio // unbiased, and never negative
	}
	a.policy.Backward(a.gradient)
}

// addValueGradient differentiates share times each step's value_weight·(V − G)².
func (a *agent) addValueGradient(totals *valueTotals, targets []float64, share float64) {
	values := a.value.Forward(a.inputs).Data
	a.gradient.Resize(len(targets), 1)
	for k, target := range targets {
		miss := float64(values[k]) - target
		a.gradient.Data[k] = float32(2 * float64(share*a.valueWeight) * miss)
		totals.visits++
		totals.squaredError += float64(miss * miss)
	}
	a.value.Backward(a.gradient)
}

func (a *agent) report(u *update) rl.Stats {
	policy := u.policy
	entropy, valueLoss := policy.entropy/policy.visits, u.value.squaredError/u.value.visits
	a.stats["loss"] = policy.loss/policy.visits - float64(a.entropyWeight*entropy) + float64(a.valueWeight*valueLoss)
	a.stats["entropy"] = entropy
	a.stats["value_loss"] = valueLoss
	a.stats["kl"] = policy.kl / policy.visits
	a.stats["clip_fraction"] = policy.clipped / policy.visits
	a.stats["model_size"] = float64(len(a.policy.Values) + len(a.value.Values))
	a.network.ReportRate(a.stats, a.left)
	return a.stats
}
