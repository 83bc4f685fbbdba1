package sac

import (
	"context"
	"math"
	"slices"

	"rlsweep/physics/exact"
	"rlsweep/rl"
	"rlsweep/rl/internal/nn"
)

// totals are sums over a round's steps.
type totals struct{ criticLoss, bellmanError, value, policyLoss, entropy float64 }

func (a *agent) Train(ctx context.Context) (rl.Stats, error) {
	left := a.clock.Left(a.job)
	var sums totals
	for range a.GradientSteps {
		if err := a.learn(ctx, &sums, left); err != nil {
			return nil, err
		}
	}
	visits := float64(a.GradientSteps) * float64(a.BatchSize)
	a.stats["loss"] = sums.criticLoss / visits
	a.stats["bellman_error"] = sums.bellmanError / visits
	a.stats["mean_q"] = sums.value / visits
	a.stats["policy_loss"] = sums.policyLoss / visits
	a.stats["entropy"] = sums.entropy / visits
	a.stats["temperature"] = a.temperature()
	a.stats["model_size"] = float64(len(a.policy.Values) + 2*len(a.critics[0].Values))
	a.network.ReportRate(a.stats, left)
	return a.stats, nil
}

// learn steps the critics, the policy and the temperature in turn, on one minibatch.
func (a *agent) learn(ctx context.Context, sums *totals, left float64) error {
	a.replay.Draw(a.slots, a.rng)
	for chunk := range slices.Chunk(a.slots, nn.Chunk) {
		if err := ctx.Err(); err != nil {
			return err
		}
		a.addCriticGradients(sums, chunk)
	}
	if err := a.network.Step(left, a.criticAdam); err != nil {
		return err
	}
	for chunk := range slices.Chunk(a.slots, nn.Chunk) {
		if err := ctx.Err(); err != nil {
			return err
		}
		a.addPolicyGradient(sums, chunk)
	}
	if err := a.network.Step(left, a.policyAdam); err != nil || !a.learnTemperature {
		return err
	}
	return nn.Settings{}.Step(left, a.temperatureAdam) // its gradient has no limit
}

func (a *agent) temperature() float64 { return math.Exp(float64(a.logTemperature.Values[0])) }

// tryActions draws an action at the observation in that column of each slot. It
// fills pairs, draws and logProbs.
func (a *agent) tryActions(slots []int, column int) {
	a.replay.Gather(&a.inputs, slots, column, a.states)
	outputs := a.policy.Forward(a.inputs)
	draws := a.draws[:len(slots)*a.dims]
	for k := range slots {
		output := outputs.Row(k)
		for i := range a.dims {
			draws[k*a.dims+i].set(output[i], output[a.dims+i], exact.Normal(a.rng))
		}
	}
	for i := range draws {
		draws[i].squash()
	}
	a.pairs.Resize(len(slots), a.nextAt())
	for k := range slots {
		pair := a.pairs.Row(k)
		copy(pair, a.inputs.Row(k))
		a.logProbs[k] = 0
		for i := range a.dims {
			d := &draws[k*a.dims+i]
			pair[a.states+i] = float32(d.action)
			a.logProbs[k] += d.logProb()
		}
	}
}

// addCriticGradients differentiates those slots' part in the minibatch's mean of
//
//	Σⱼ ½(Qⱼ(s, a) − y)²,  y = reward + γ·(minⱼ Q_targetⱼ(s′, a′) − α·log π(a′|s′)),
//
// with a′ drawn afresh, and the bracket absent after termination.
func (a *agent) addCriticGradients(sums *totals, slots []int) {
	a.tryActions(slots, a.nextAt())
	temperature, share := a.temperature(), 1/float64(a.BatchSize)
	first, second := a.targets[0].Forward(a.pairs).Data, a.targets[1].Forward(a.pairs).Data
	for k, slot := range slots {
		outcome := a.replay.Row(slot)[a.rewardAt():]
		next := float64(min(first[k], second[k])) - float64(temperature*a.logProbs[k])
		a.goals[k] = float64(outcome[0]) + float64(float64(outcome[1])*next)
	}
	a.replay.Gather(&a.pairs, slots, 0, a.nextAt())
	a.gradient.Resize(len(slots), 1)
	for _, critic := range a.critics {
		for k, value := range critic.Forward(a.pairs).Data {
			miss := float64(value) - a.goals[k]
			a.gradient.Data[k] = float32(share * miss)
			sums.criticLoss += float64(miss * miss / 2)
			sums.bellmanError += float64(math.Abs(miss) / 2)
			sums.value += float64(float64(value) / 2)
		}
		critic.Backward(a.gradient)
	}
}

// addPolicyGradient differentiates those slots' part in the minibatch's means of
//
//	α·log π(a|s) − minⱼ Qⱼ(s, a)        by the policy's weights, through a fresh a too,
//	−log α·(log π(a|s) + target entropy)  by log α.
func (a *agent) addPolicyGradient(sums *totals, slots []int) {
	a.tryActions(slots, 0)
	temperature, share := a.temperature(), 1/float64(a.BatchSize)
	var values [2][]float32
	var slopes [2]nn.Batch
	for j, critic := range a.critics {
		values[j] = critic.Forward(a.pairs).Data
		slopes[j] = critic.Slopes(a.states, a.dims)
	}
	a.gradient.Resize(len(slots), 2*a.dims)
	excess := 0.0
	for k, logProb := range a.logProbs[:len(slots)] {
		lower, gradient := 0, a.gradient.Row(k)
		if values[1][k] < values[0][k] {
			lower = 1
		}
		for i, slope := range slopes[lower].Row(k) {
			byMean, byLogStd := a.draws[k*a.dims+i].backward(temperature, -float64(slope))
			gradient[i], gradient[a.dims+i] = float32(share*byMean), float32(share*byLogStd)
		}
		excess -= logProb + float64(a.entropyPerDim*float64(a.dims))
		sums.policyLoss += float64(temperature*logProb) - float64(values[lower][k])
		sums.entropy -= logProb
	}
	a.policy.Backward(a.gradient)
	if a.learnTemperature {
		a.logTemperature.Gradient[0] += float32(share * excess)
	}
}
