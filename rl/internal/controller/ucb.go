package controller

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"rlsweep/param"
	"rlsweep/rl/internal/linalg"
)

// ucbTuner models the trials' noisy scores with a Gaussian process, and tries the
// point near the leader whose upper confidence bound is highest.
type ucbTuner struct {
	exploration, exploringShare float64
	randomTrials                int
	process                     process
}

const (
	ucbRounds     = 3
	ucbCandidates = 100
	ucbRadius     = 0.35
	ucbShrink     = 0.6
	ucbMoveChance = 0.6 // of each coordinate
)

func declareUCBTuner(p *param.Set) ucbTuner {
	return ucbTuner{
		randomTrials:   p.Int("random_trials", 7, param.AtLeast(0), "trials at random weights, after the first"),
		exploration:    p.Float("exploration", 2, param.AtLeast(0), "standard deviations added to a predicted score"),
		exploringShare: p.Float("exploring_share", 0.8, param.Between(0, 1), "share of the job after which nothing is added"),
	}
}

func (u *ucbTuner) propose(ctx context.Context, h history, rng *rand.Rand) (next, best []float64, err error) {
	tried := points(h.trials)
	if err := u.process.fit(tried, scores(h.trials)); err != nil {
		return nil, nil, err
	}
	// The leader is judged with its neighbours, since one episode may be luck.
	best = tried.Row(floats.MaxIdx(u.process.bounds(tried, 0)))
	if h.played <= u.randomTrials {
		return randomPoint(len(best), rng), best, nil
	}
	sigmas := u.exploration
	if h.progress >= u.exploringShare {
		sigmas = 0
	}
	next = best
	for round, radius := 0, ucbRadius; round < ucbRounds && ctx.Err() == nil; round, radius = round+1, radius*ucbShrink {
		candidates := around(next, radius, rng)
		next = candidates.Row(floats.MaxIdx(u.process.bounds(candidates, sigmas)))
	}
	return next, best, ctx.Err()
}

// around returns centre, and random points near it in the unit cube.
func around(centre []float64, radius float64, rng *rand.Rand) linalg.Matrix[float64] {
	candidates := linalg.New[float64](ucbCandidates, len(centre))
	for i := range candidates.Rows {
		for d, x := range centre {
			if i > 0 && rng.Float64() < ucbMoveChance {
				x = clamp(x+radius*rng.NormFloat64(), 0, 1)
			}
			candidates.Row(i)[d] = x
		}
	}
	return candidates
}

// scores blends each trial's return with its discounted return, which is less
// noisy and sets a quick success above a long stalemate.
func scores(trials []trial) []float64 {
	plain, discounted := make([]float64, len(trials)), make([]float64, len(trials))
	for i, t := range trials {
		plain[i], discounted[i] = t.reward, t.discounted
	}
	floats.Add(standardise(raiseToMedian(plain)), standardise(raiseToMedian(discounted)))
	return standardise(plain)
}

// raiseToMedian lifts the lower values, in place, so that the model spends nothing
// on how bad the failures are. Repeats count once, or a ceiling that most trials
// reach would level them all.
func raiseToMedian(values []float64) []float64 {
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	for i, v := range values {
		values[i] = max(v, distinct[(len(distinct)-1)/2])
	}
	return values
}

// standardise gives values mean 0 and, unless all are equal, variance 1, in place.
func standardise(values []float64) []float64 {
	mean, deviation := stat.PopMeanStdDev(values, nil)
	floats.AddConst(-mean, values)
	if deviation > 0 {
		floats.Scale(1/deviation, values)
	}
	return values
}
