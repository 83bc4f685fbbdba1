package score

import (
	"cmp"
	"math"
	"slices"
)

// Standing is how a config did over its seeds.
type Standing struct {
	Scores []float64 // with the worst score seen in place of each that is missing
	Lost   int       // how many were: their jobs diverged or failed
}

// Worst returns the worst of any config's scores, passing over NaN. It is NaN if nothing else is left.
func (r Rule) Worst(configs ...[]float64) float64 {
	worst := math.NaN()
	for _, scores := range configs {
		for _, value := range scores {
			if math.IsNaN(worst) || r.Merit(value) < r.Merit(worst) {
				worst = value
			}
		}
	}
	return worst
}

// Stand takes a config's score on each seed, with NaN for a job that diverged or failed.
func Stand(scores []float64, worst float64) Standing {
	s := Standing{Scores: slices.Clone(scores)}
	for i, value := range scores {
		if math.IsNaN(value) {
			s.Scores[i] = worst
			s.Lost++
		}
	}
	return s
}

// Standings gives those of configs that are judged together.
func (r Rule) Standings(configs [][]float64) []Standing {
	worst, standings := r.Worst(configs...), make([]Standing, len(configs))
	for i, scores := range configs {
		standings[i] = Stand(scores, worst)
	}
	return standings
}

// MostlyLost puts a config last. The worst score seen is too mild a stand-in
// when all the other configs did about equally well.
func (s Standing) MostlyLost() bool { return 2*s.Lost > len(s.Scores) }

// Order sorts two configs, the better first, by an average of their scores such as [IQM] or [Mean].
func (r Rule) Order(a, b Standing, average func([]float64) float64) int {
	switch {
	case a.MostlyLost() && !b.MostlyLost():
		return 1
	case b.MostlyLost() && !a.MostlyLost():
		return -1
	}
	return cmp.Or(cmp.Compare(r.Merit(average(b.Scores)), r.Merit(average(a.Scores))), a.Lost-b.Lost)
}

// IQM is the interquartile mean: the mean of what is left when the lowest and
// highest ⌊n/4⌋ values are dropped.
func IQM(values []float64) float64 {
	ordered, cut := slices.Clone(values), len(values)/4
	slices.Sort(ordered)
	return Mean(ordered[cut : len(values)-cut])
}

// Scatter is the sum of the values' squared distances from their mean.
func Scatter(values []float64) (sum float64) {
	mean := Mean(values)
	for _, v := range values {
		sum += float64((v - mean) * (v - mean))
	}
	return sum
}
