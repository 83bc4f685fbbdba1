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
	blocks := slices.Concat(basis.Blocks(), basis.Blocks(), []int{efforts.Cols})
	fit, err := a.lessons.reward.Regress(design, linalg.RowVector(targets), blocks, rewardUnevenness)
	if err != nil {
		return r, err
	}
	weights := fit.Weights.Data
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
