package controller

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"rlsweep/param"
	"rlsweep/physics/exact"
	"rlsweep/rl/internal/linalg"
)

// ucbTuner models the trials' noisy scores with a Gaussian process, and tries the
// point near the leader whose upper confidence bound is highest.
type ucbTuner struct {
	exploration, exploringShare, margin float64
	randomTrials                        int
	behaviour                           behaviour
	process                             process
}

const (
	ucbRounds     = 4
	ucbCandidates = 70
	ucbRadius     = 0.35
	ucbShrink     = 0.6
	ucbMoveChance = 0.6 // of each coordinate
	ucbChartPower = 1.8
	perStepWeight = 1.5 // in a score, against the return's 1
	floorQuantile = 0.35
)

func declareUCBTuner(p *param.Set) ucbTuner {
	return ucbTuner{
		randomTrials:   p.Int("random_trials", 4, param.AtLeast(0), "trials at random weights, after the first"),
		exploration:    p.Float("exploration", 3.5, param.AtLeast(0), "standard deviations added to a predicted score"),
		exploringShare: p.Float("exploring_share", 0.8, param.Between(0, 1), "share of the job after which nothing is added"),
		margin:         p.Float("margin", 0.15, param.Between(0, 0.5), "share of each end of a weight's range that the search leaves out"),
	}
}

func (u *ucbTuner) propose(ctx context.Context, h history, rng *rand.Rand) (next, best []float64, err error) {
	y := scores(h.trials)
	u.behaviour.pickProbes(h.trials, y, rng)
	u.process.behaviour = u.behaviour.of
	if err := u.process.fit(points(h.trials), y); err != nil {
		return nil, nil, err
	}
	// The leader is judged with its neighbours, since one episode may be luck.
	best = u.process.leader(y)
	if h.played <= u.randomTrials {
		return randomPoint(len(best), rng), best, nil
	}
	sigmas := u.exploration
	if h.progress >= u.exploringShare {
		sigmas = 0
	}
	next = best
	for round, radius := 0, ucbRadius; round < ucbRounds && ctx.Err() == nil; round, radius = round+1, radius*ucbShrink {
		candidates := u.around(next, radius, rng)
		next = candidates.Row(floats.MaxIdx(u.process.bounds(candidates, sigmas)))
	}
	return next, best, ctx.Err()
}

// around returns centre, and random points near it. They keep off the cube's faces,
// where the model is least sure and so would spend most trials.
func (u *ucbTuner) around(centre []float64, radius float64, rng *rand.Rand) linalg.Matrix[float64] {
	candidates := linalg.New[float64](ucbCandidates, len(centre))
	for i := range candidates.Rows {
		for d, x := range centre {
			if i > 0 && rng.Float64() < ucbMoveChance {
				x = clamp(x+float64(radius*exact.Normal(rng)), u.margin, 1-u.margin)
			}
			candidates.Row(i)[d] = x
		}
	}
	return candidates
}

// scores blends each trial's return with its reward per step, which sets a quick
// success above a long stalemate, and a slow failure above a quick one.
func scores(trials []trial) []float64 {
	returns, perStep := make([]float64, len(trials)), make([]float64, len(trials))
	for i, t := range trials {
		returns[i], perStep[i] = t.reward, t.reward/t.steps
	}
	floats.AddScaled(standardise(raiseWorst(returns)), perStepWeight, standardise(raiseWorst(perStep)))
	return standardise(returns)
}

// raiseWorst lifts the lowest values to a quantile, in place, so that the model
// spends nothing on how bad the failures are. Repeats count once, or a ceiling that
// most trials reach would level them all.
func raiseWorst(values []float64) []float64 {
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	for i, v := range values {
		values[i] = max(v, distinct[int(floorQuantile*float64(len(distinct)-1))])
	}
	return values
}

// standardise gives values mean 0 and, unless they differ only by rounding, variance 1, in place.
func standardise(values []float64) []float64 {
	n := float64(len(values))
	mean := floats.Sum(values) / n
	floats.AddConst(-mean, values)
	var sum, squares float64 // gonum's own sums may be fused
	for _, v := range values {
		sum, squares = sum+v, squares+float64(v*v)
	}
	if deviation := math.Sqrt((squares - sum*sum/n) / n); deviation > 1e-9*max(mean, -mean) {
		floats.Scale(1/deviation, values)
	}
	return values
}
