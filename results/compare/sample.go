package compare

import (
	"cmp"
	"crypto/sha256"
	"math"
	"math/rand/v2"
	"slices"

	"rlsweep/results/internal/stats"
	"rlsweep/results/score"
)

// sample is a label's scores on each task. Its statistics take a weight for each score: how many
// times a bootstrap drew it. So the scores are sorted once, and a draw costs time in proportion to their number.
type sample struct {
	values []float64 // one task's after another's
	starts []int     // of each task in values, and then its length
	taskOf []int
	order  []int // of values, rising
}

func newSample(byTask [][]float64) *sample {
	s := &sample{starts: []int{0}}
	for task, scores := range byTask {
		for _, v := range scores {
			s.order, s.values, s.taskOf = append(s.order, len(s.values)), append(s.values, v), append(s.taskOf, task)
		}
		s.starts = append(s.starts, len(s.values))
	}
	slices.SortStableFunc(s.order, func(i, j int) int { return cmp.Compare(s.values[i], s.values[j]) })
	return s
}

func (s *sample) tasks() int        { return len(s.starts) - 1 }
func (s *sample) size(task int) int { return s.starts[task+1] - s.starts[task] }

// share is the part of the whole that a score's weight makes, if each task counts alike.
func (s *sample) share(weights []int, i int) float64 {
	return float64(weights[i]) / float64(s.size(s.taskOf[i])*s.tasks())
}

// iqm leaves out the lowest and highest ⌊n/4⌋ of all n scores.
func (s *sample) iqm(weights []int) float64 {
	n := len(s.values)
	from, to, below, sum := n/4, n-n/4, 0, 0.0
	for _, i := range s.order {
		if kept := min(to, below+weights[i]) - max(from, below); kept > 0 {
			sum += float64(float64(kept) * s.values[i]) // the conversion forbids fusing, which some builds would do
		}
		below += weights[i]
	}
	return sum / float64(to-from)
}

// summary gives the IQM, the mean and median of the tasks' means, and the optimality gap.
func (s *sample) summary(weights []int) []float64 {
	means, gap := make([]float64, s.tasks()), 0.0
	for i, v := range s.values {
		means[s.taskOf[i]] += float64(weights[i]) * v / float64(s.size(s.taskOf[i]))
		gap += float64(s.share(weights, i) * max(0, 1-v))
	}
	return []float64{s.iqm(weights), score.Mean(means), stats.Quantile(means, 0.5), gap}
}

// above gives the share of scores over each of the rising thresholds.
func (s *sample) above(weights []int, thresholds []float64) []float64 {
	shares, next, sum := make([]float64, len(thresholds)), len(s.order)-1, 0.0
	for k, threshold := range slices.Backward(thresholds) {
		for ; next >= 0 && s.values[s.order[next]] > threshold; next-- {
			sum += s.share(weights, s.order[next])
		}
		shares[k] = min(1, sum)
	}
	return shares
}

// beats is Mann and Whitney's U / (n·m), averaged over tasks: the chance that one
// of s's scores exceeds one of other's on the same task, a tie counting half.
func (s *sample) beats(weights []int, other *sample, otherWeights []int) float64 {
	twiceU, below, upTo := make([]int, s.tasks()), make([]int, s.tasks()), make([]int, s.tasks())
	nextBelow, nextUpTo := 0, 0
	for _, i := range s.order {
		for ; nextBelow < len(other.order) && other.values[other.order[nextBelow]] < s.values[i]; nextBelow++ {
			below[other.taskOf[other.order[nextBelow]]] += otherWeights[other.order[nextBelow]]
		}
		for ; nextUpTo < len(other.order) && other.values[other.order[nextUpTo]] <= s.values[i]; nextUpTo++ {
			upTo[other.taskOf[other.order[nextUpTo]]] += otherWeights[other.order[nextUpTo]]
		}
		twiceU[s.taskOf[i]] += weights[i] * (below[s.taskOf[i]] + upTo[s.taskOf[i]])
	}
	var sum float64
	for task, u := range twiceU {
		sum += float64(u) / float64(2*s.size(task)*other.size(task))
	}
	return sum / float64(s.tasks())
}

// Estimate is a statistic with its 95% interval, which is NaN if some task has but one score.
type Estimate struct{ Value, Low, High float64 }

// bootstrap draws, with replacement, as many scores from each task of each sample as it has. The
// draws follow from name alone, so that a label's intervals do not change with the other labels.
func bootstrap(name string, draws int, samples []*sample, statistics func(weights [][]int) []float64) []Estimate {
	weights := make([][]int, len(samples))
	for k, s := range samples {
		weights[k] = slices.Repeat([]int{1}, len(s.values))
		for task := range s.tasks() {
			if s.size(task) == 1 {
				draws = 0
			}
		}
	}
	values := statistics(weights)
	drawn, random := make([][]float64, len(values)), rand.New(rand.NewChaCha8(sha256.Sum256([]byte(name))))
	for range draws {
		for k, s := range samples {
			clear(weights[k])
			for _, task := range s.taskOf {
				weights[k][s.starts[task]+random.IntN(s.size(task))]++
			}
		}
		for i, v := range statistics(weights) {
			drawn[i] = append(drawn[i], v)
		}
	}
	estimates := make([]Estimate, len(values))
	for i, v := range values {
		estimates[i] = Estimate{v, stats.Quantile(drawn[i], 0.025), stats.Quantile(drawn[i], 0.975)}
	}
	return estimates
}

// HasInterval is false if some task has but one score.
func (e Estimate) HasInterval() bool { return !math.IsNaN(e.Low) }
