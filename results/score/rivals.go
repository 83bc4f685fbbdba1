package score

import (
	"math"
	"slices"
)

// Rival is a config's standing, with the seed of each score. Higher scores are better.
type Rival struct {
	Standing
	Seeds []int64
}

// Unbeaten returns the index of the pick, unless the results show it to be worse than another by more than noise: then
// that of the best such other, and so on. tasks holds each task's rivals, in one order. To beat a config,
// a rival must be clearly ahead on some task, and behind on none.
func Unbeaten(pick int, tasks ...[]Rival) int {
	noises := make([]noise, len(tasks))
	for t, rivals := range tasks {
		noises[t] = noiseAmong(rivals)
	}
	beats := func(a, b int) (clearly bool) {
		for t, rivals := range tasks {
			if rivals[a].MostlyLost() || Mean(rivals[a].Scores) < Mean(rivals[b].Scores) {
				return false
			}
			clearly = clearly || rivals[a].clearlyAbove(rivals[b], noises[t])
		}
		return clearly
	}
	for {
		best := pick
		for i, rival := range tasks[0] {
			if beats(i, pick) && (best == pick || Mean(rival.Scores) > Mean(tasks[0][best].Scores)) {
				best = i
			}
		}
		if best == pick {
			return pick
		}
		pick = best
	}
}

// noise is the variance of one job's score, with the degrees of freedom behind it.
type noise struct{ variance, freedom float64 }

func noiseOf(scores []float64) noise {
	freedom := float64(len(scores) - 1)
	return noise{Scatter(scores) / max(1, freedom), freedom}
}

// noiseAmong pools the configs' variances. If none has two seeds, it takes all that lies between them, but for the best, for noise.
func noiseAmong(rivals []Rival) (pooled noise) {
	var scatter float64
	var all []float64
	for _, r := range rivals {
		scatter, pooled.freedom, all = scatter+Scatter(r.Scores), pooled.freedom+float64(len(r.Scores)-1), append(all, r.Scores...)
	}
	if slices.Sort(all); pooled.freedom == 0 {
		return noiseOf(all[:len(all)-1])
	}
	pooled.variance = scatter / pooled.freedom
	return pooled
}

// exceededBy reports whether a gap is more than noise, when its variance is that of one job times share.
// The bound is Student's for one chance in a thousand, or a little more, in arithmetic that every machine does alike.
func (n noise) exceededBy(gap, share float64) bool {
	if n.freedom < 1 {
		return false
	}
	bound, first := 3.1+14/n.freedom, []float64{318.4, 22.4, 10.3, 7.2}
	if int(n.freedom) <= len(first) {
		bound = first[int(n.freedom)-1]
	}
	return gap > bound*math.Sqrt(n.variance*share)
}

// clearlyAbove goes by the seeds that both ran, or by all of each one's, with their own noise or with all configs'.
// Two shared seeds do not do, since coarse scores, such as rates of success, often differ by the same amount twice.
func (r Rival) clearlyAbove(other Rival, pooled noise) bool {
	gap := Mean(r.Scores) - Mean(other.Scores)
	if !(gap > 0) {
		return false
	}
	var differences []float64
	for i, seed := range r.Seeds {
		if j := slices.Index(other.Seeds, seed); j >= 0 {
			differences = append(differences, r.Scores[i]-other.Scores[j])
		}
	}
	ours, theirs := noiseOf(r.Scores), noiseOf(other.Scores)
	own, share := max(ours.variance, theirs.variance), 1/float64(len(r.Scores))+1/float64(len(other.Scores))
	return len(differences) > 2 && noiseOf(differences).exceededBy(Mean(differences), 1/float64(len(differences))) ||
		ours.freedom > 0 && theirs.freedom > 0 && noise{own, ours.freedom + theirs.freedom}.exceededBy(gap, share) ||
		noise{max(own, pooled.variance), pooled.freedom}.exceededBy(gap, share)
}
