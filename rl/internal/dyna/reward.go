package dyna

import (
	"math/rand/v2"
	"slices"

	"rlsweep/rl/internal/dyna/internal/machine"
	"rlsweep/rl/internal/linalg"
)

const (
	rewardLandmarks  = 0.6
	rewardWidth      = 1.5
	rewardUnevenness = 0.5
	// The income must cut the squared error by this factor, or it is left out. Errors of
	// the potential cancel along a path, but the actor can farm those of the income.
	incomeWorth = 2
)

// The outputs of the reward's machine.
const incomeOutput, potentialOutput = 0, 1

// reward predicts what a decision pays if the episode goes on, as
//
//	income(s′) + potential(s′) − potential(s) + effort·(u, u², 1)
type reward struct {
	*machine.Machine
	effort []float32
}

func (a *agent) fitReward(x *experience, rng *rand.Rand) (r reward, err error) {
	form := machine.Form{Landmarks: a.share(rewardLandmarks), Width: rewardWidth, Products: true, Hinges: true, Margin: margin}
	states, nexts := x.going.states(), x.going.nexts()
	basis, err := machine.NewBasis(form, machine.Join(states, nexts), a.lessons.rewardMetric, rng)
	if err != nil {
		return r, err
	}
	targets := x.going.rewards()
	mean, unit := machine.Moments(targets)
	for j := range targets {
		targets[j] = (targets[j] - mean) / (unit + 1e-9)
	}
	design := rewardDesign(basis, states, x.going.controls(), nexts)
	size := basis.Size()
	efforts := design.View(0, 2*size, design.Rows, design.Cols-2*size)
	a.seeking = a.maySeekNovelty(x, unit) && isBlind(efforts, targets)
	if a.seeking {
		return a.noveltyReward(basis, nexts, max(-mean, mean, unit, 1e-3))
	}
	weights, err := a.regressReward(design, targets, basis)
	if err != nil {
		return r, err
	}
	linalg.Scale(weights, unit, weights)
	r = reward{basis.Machine(linalg.Shape(weights, 2, size)), weights[2*size:]}
	r.effort[len(r.effort)-1] += mean
	// No state is believed to be much better than the best that was seen.
	seen := r.At(nexts)
	for i := range r.Limits {
		_, spread := machine.Moments(seen.Row(i))
		r.Limits[i].High = slices.Max(seen.Row(i)) + float32(0.2*spread)
	}
	a.lessons.rewardMetric = a.learnMetric(r.Machine, nexts, []float32{1 / (unit + 1e-9), 0.1 / (unit + 1e-9)}, modelAlignment)
	return r, nil
}

// rewardDesign has the features of the income, of the potential, and of the effort.
func rewardDesign(basis *machine.Basis, states, controls, nexts matrix) matrix {
	size, count := basis.Size(), states.Cols
	design := machine.New(count, 2*size+2*controls.Rows+1)
	basis.FillDesign(design.View(0, 0, count, size), nexts)
	basis.FillDesign(design.View(0, size, count, size), states)
	for j := range count {
		row := design.Row(j)
		after, gain, effort := row[:size], row[size:2*size], row[2*size:]
		linalg.Scale(gain, -1, gain)
		linalg.Axpy(gain, 1, after)
		for i := range controls.Rows {
			u := controls.Row(i)[j]
			effort[i], effort[controls.Rows+i] = u, u*u
		}
		effort[2*controls.Rows] = 1
	}
	return design
}

// regressReward returns a weight for each column of the design.
func (a *agent) regressReward(design matrix, targets []float32, basis *machine.Basis) ([]float32, error) {
	size := basis.Size()
	blocks := append(basis.Blocks(), design.Cols-2*size)
	full, err := a.lessons.fullReward.Regress(design, linalg.RowVector(targets), append(basis.Blocks(), blocks...), rewardUnevenness)
	if err != nil || !a.uses(potential) {
		return full.Weights.Data, err
	}
	withoutIncome := design.View(0, size, design.Rows, design.Cols-size)
	plain, err := a.lessons.potential.Regress(withoutIncome, linalg.RowVector(targets), blocks, rewardUnevenness)
	if err != nil || plain.Error >= incomeWorth*full.Error {
		return full.Weights.Data, err
	}
	return append(make([]float32, size), plain.Weights.Data...), nil
}
