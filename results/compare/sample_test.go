package compare

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"rlsweep/results/score"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

// drawn returns scores with many ties, weights for them, and the scores that those weights stand for.
func drawn(t *rapid.T, tasks int) (s *sample, weights []int, spelt [][]float64) {
	byTask := make([][]float64, tasks)
	for task := range byTask {
		byTask[task] = rapid.SliceOfN(rapid.SampledFrom([]float64{-0.5, 0, 0.25, 0.5, 1, 1.5}), 1, 7).Draw(t, "scores")
	}
	s, spelt = newSample(byTask), make([][]float64, tasks)
	weights = make([]int, len(s.values))
	for _, task := range s.taskOf {
		i := s.starts[task] + rapid.IntRange(0, s.size(task)-1).Draw(t, "pick")
		weights[i], spelt[task] = weights[i]+1, append(spelt[task], s.values[i])
	}
	return s, weights, spelt
}

func TestWeightsStandForRepeatedScores(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tasks := rapid.IntRange(1, 4).Draw(t, "tasks")
		s, weights, ours := drawn(t, tasks)
		other, otherWeights, theirs := drawn(t, tasks)
		var mean, gap, above, wins float64
		for task, scores := range ours {
			part := 1 / float64(tasks*len(scores))
			for _, v := range scores {
				mean, gap = mean+part*v, gap+part*max(0, 1-v)
				if v > 0.25 {
					above += part
				}
				for _, w := range theirs[task] {
					if v > w {
						wins += part / float64(len(theirs[task]))
					} else if v == w {
						wins += part / float64(2*len(theirs[task]))
					}
				}
			}
		}
		summary := s.summary(weights)
		got := []float64{summary[0], summary[1], summary[3], s.above(weights, []float64{0, 0.25})[1], s.beats(weights, other, otherWeights)}
		if want := []float64{score.IQM(slices.Concat(ours...)), mean, gap, above, wins}; !slices.EqualFunc(got, want, near) {
			t.Fatalf("IQM, mean, gap, profile and improvement are %v, want %v", got, want)
		}
	})
}

func TestTheBootstrapDrawsWithinEachTask(t *testing.T) {
	mean := func(byTask ...[]float64) Estimate {
		s := newSample(byTask)
		return bootstrap("a", 2000, []*sample{s}, func(w [][]int) []float64 { return s.summary(w[0]) })[1]
	}
	if got := mean([]float64{0, 0}, []float64{1, 1}); got != (Estimate{0.5, 0.5, 0.5}) {
		t.Errorf("tasks without spread give %v", got)
	}
	if got := mean([]float64{0, 0}, []float64{0, 1}); got != (Estimate{0.25, 0, 0.5}) {
		t.Errorf("one task with spread gives %v", got)
	}
	if got := mean([]float64{0}, []float64{0, 1}); got.HasInterval() {
		t.Errorf("a task with one score gives %v", got)
	}
}
