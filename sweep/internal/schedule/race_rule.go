package schedule

import (
	"math"
	"slices"

	"rlsweep/results"
	"rlsweep/results/score"
)

// A race drops a config when the evidence that others are better reaches a bound.
//
// The evidence that one config is better than another is the likelihood ratio of the sequential t-test
// (Lai, 1976; Wang and Ramdas, 2024) on their n differences d, seed by seed, with a standard normal prior on the effect:
//
//	E = (n+1)^(−1/2) · (Σd² / (Σd² − (Σd)²/(n+1)))^(n/2)
//
// If the two are equal, E ever reaches x in favour of a given one with a chance of about 1/(2x), at however many looks.
// So neither the bound nor the risk depends on when the race looks, or on where it ends. A config's
// evidence is averaged over all the others that began, which allows for their number. Two configs have the bound
// of three, since dropping either of two equals would name a winner.
//
// RL's scores have rare, deep falls, and a few seeds without one understate a pair's spread. So each pair is
// given at least the mean spread of all pairs, which shows the falls that any contender has had.
const (
	risk = 0.05
	// Only the best so many count as rivals, which leaves out evidence, and keeps a large race quick.
	mostRivals = 64
)

// looks returns after how many seeds a race judges its configs. Each round adds a quarter.
func looks(first, most int) (seeds []int) {
	for n := first; n < most; n += max(1, n/4) {
		seeds = append(seeds, n)
	}
	return append(seeds, most)
}

// round is a race's contenders on the same seeds. Higher scores are better.
type round struct {
	standings []score.Standing
	order     []int   // the best first
	spread    float64 // the mean scatter of a pair's differences
	bound     float64 // on the sum of the evidence against a config
}

func newRound(standings []score.Standing, entrants int) round {
	r := round{standings: standings, bound: float64(max(entrants-1, 2)) / (2 * risk)}
	var sound [][]float64
	for i, s := range standings {
		if r.order = append(r.order, i); !s.MostlyLost() {
			sound = append(sound, s.Scores)
		}
	}
	slices.SortStableFunc(r.order, func(a, b int) int { return score.Rule{}.Order(standings[a], standings[b], score.Mean) })
	seedMeans := make([]float64, len(standings[0].Scores))
	for _, scores := range sound {
		for seed, value := range scores {
			seedMeans[seed] += value / float64(len(sound))
		}
	}
	for i := 0; i < len(sound) && len(sound) > 1; i++ {
		r.spread += float64(2*score.Scatter(differences(sound[i], seedMeans))) / float64(len(sound)-1)
	}
	return r
}

func differences(a, b []float64) []float64 {
	d := make([]float64, len(a))
	for i := range d {
		d[i] = a[i] - b[i]
	}
	return d
}

// evidence is E for the claim that the differences' true mean is above zero, once lead is added to each.
func evidence(d []float64, lead, leastScatter float64) float64 {
	n, mean, scatter := float64(len(d)), score.Mean(d)+lead, max(score.Scatter(d), leastScatter)
	if !(mean > 0) {
		return 0
	}
	explained := float64(n * mean * mean)
	ratio, power := (scatter+explained)/(scatter+explained/(n+1)), 1/(n+1)
	for range d {
		power *= ratio // math.Pow differs between processors
	}
	return math.Sqrt(power)
}

// against is the evidence that a config is not better than a rival by margin.
func (r round) against(config, rival int, margin float64) float64 {
	ours, theirs := r.standings[config], r.standings[rival]
	switch {
	case theirs.MostlyLost():
		return 0
	case ours.MostlyLost(): // the worst score seen may be no worse than the rival's, so the losses themselves count
		losses := make([]float64, len(ours.Scores))
		for i := range ours.Lost - theirs.Lost {
			losses[i] = 1
		}
		return evidence(losses, 0, 0)
	}
	return evidence(differences(theirs.Scores, ours.Scores), margin, r.spread)
}

// contenders returns the indices of the configs that could still be the best. The leader is always one.
func (r round) contenders() (kept []int) {
	for place, config := range r.order {
		var sum float64
		for _, rival := range r.order[:min(place, mostRivals)] {
			sum += r.against(config, rival, 0)
		}
		if place == 0 || sum < r.bound {
			kept = append(kept, config)
		}
	}
	return kept
}

// ending says whether the race is over, with these left, before its seeds run out.
func (r round) ending(kept []int, within float64) results.Ending {
	leader := r.order[0]
	switch {
	case len(kept) == 1:
		return results.Won
	case slices.ContainsFunc(kept, func(config int) bool { return config != leader && r.against(config, leader, within) < r.bound }):
		return ""
	}
	return results.Close
}

// Replay races configs whose scores on every seed are known, for tests and benchmarks.
// It returns the indices of those left, the best first, and how many jobs that took.
func Replay(scores [][]float64, firstSeeds int, within float64) (left []int, jobs int) {
	for i := range scores {
		left = append(left, i)
	}
	played := 0
	for _, seeds := range looks(firstSeeds, len(scores[0])) {
		jobs, played = jobs+len(left)*(seeds-played), seeds
		var known [][]float64
		for _, config := range left {
			known = append(known, scores[config][:seeds])
		}
		r := newRound(score.Rule{}.Standings(known), len(scores))
		kept := r.contenders()
		ending := r.ending(kept, within)
		for i, place := range kept {
			kept[i] = left[place]
		}
		if left = kept; ending != "" {
			break
		}
	}
	return left, jobs
}
