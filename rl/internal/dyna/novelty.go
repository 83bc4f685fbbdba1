package dyna

import (
	"rlsweep/rl/internal/dyna/internal/machine"
	"rlsweep/rl/internal/linalg"
)

const (
	// A search for the goal ends after so many endings or, if it has a price, episodes.
	endingsSought, searchEpisodes = 3, 30
	// A reward is blind to the state if the control explains all but this share of its spread.
	blindShare = 0.02
)

// maySeekNovelty reports whether there may yet be a goal to find. Where the control
// changes the reward, the search has a price, and so a limit.
func (a *agent) maySeekNovelty(x *experience, rewardSpread float32) bool {
	affordable := rewardSpread == 0 || a.record.ended <= searchEpisodes
	return a.uses(novelty) && affordable && int(sum(x.bad)+sum(x.good)) < endingsSought
}

// isBlind reports whether the effort alone explains the rewards, which have variance 1 or 0.
func isBlind(efforts matrix, rewards []float32) bool {
	weights, err := machine.Ridge(efforts, linalg.RowVector(rewards), 1e-3)
	if err != nil {
		return false
	}
	errors := machine.Fitted(efforts, weights).Data
	linalg.Axpy(errors, -1, rewards)
	_, spread := machine.Moments(errors)
	return spread < blindShare
}

// noveltyReward stands in for a reward that says nothing about where to go. It charges
// up to that cost for being near the middle of the states that were seen.
func (a *agent) noveltyReward(basis *machine.Basis, states matrix, cost float32) (reward, error) {
	targets := machine.New(2, states.Cols)
	standard := machine.Standardised(states)
	linalg.Multiply(standard.Data, standard.Data, standard.Data)
	incomes := targets.Row(incomeOutput)
	for i := range standard.Rows {
		linalg.Axpy(incomes, 1/float32(standard.Rows), standard.Row(i))
	}
	for j, squared := range incomes {
		incomes[j] = -cost / (1 + squared)
	}
	weights, err := machine.Ridge(basis.Design(states), targets, 1e-2)
	if err != nil {
		return reward{}, err
	}
	r := reward{basis.Machine(weights), make([]float32, 2*a.space.size+1)}
	r.Limits[incomeOutput].High = 0
	return r, nil
}
