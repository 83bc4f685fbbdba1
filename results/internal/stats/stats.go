// Package stats estimates a config's score from few seeds. Where there are too
// few values for an answer, the answer is NaN.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Margin is half the width of a 95% interval around the IQM. With s the values'
// standard deviation, and w that of the values clamped to their quartiles, it is
//
//	t(n/2) max(s, 2w) / √n
//
// 2w/√n is Tukey and McLaughlin's standard error of a mean of the middle half,
// which also gives the degrees of freedom. s stands in when the few middle values
// happen to lie close together. No count is rounded, as the IQM's own cut is, so
// the margin does not jump at multiples of four. Tied values give no margin.
func Margin(values []float64) float64 {
	if len(values) < 2 || Tied(values) {
		return math.NaN()
	}
	n, low, high := float64(len(values)), Quantile(values, 0.25), Quantile(values, 0.75)
	clamped := make([]float64, len(values))
	for i, v := range values {
		clamped[i] = min(high, max(low, v))
	}
	return critical(n/2) * max(standardError(values), 2*standardError(clamped))
}

// Tied reports whether there are several values, all equal but for rounding.
// They show nothing of how far the next one may fall.
func Tied(values []float64) bool {
	const rounding = 1e-9
	return len(values) > 1 && slices.Max(values)-slices.Min(values) <= rounding*math.Abs(values[0])
}

// PairedTest is Student's two-sided test that differences have mean zero. It
// returns their mean, that mean's 95% margin, and the p-value. Tied differences
// have no margin, and the sign test's p-value.
func PairedTest(differences []float64) (mean, margin, p float64) {
	mean = stat.Mean(differences, nil)
	freedom := float64(len(differences) - 1)
	switch {
	case len(differences) < 2:
		return mean, math.NaN(), math.NaN()
	case Tied(differences) && mean == 0:
		return mean, math.NaN(), 1
	case Tied(differences):
		return mean, math.NaN(), math.Exp2(-freedom)
	}
	spread := standardError(differences)
	return mean, critical(freedom) * spread, 2 * student(freedom).Survival(math.Abs(mean)/spread)
}

// Quantile interpolates between the sorted values, as NumPy does by default.
func Quantile(values []float64, q float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	ordered := sorted(values)
	place, part := math.Modf(q * float64(len(values)-1))
	if part == 0 {
		return ordered[int(place)]
	}
	return (1-part)*ordered[int(place)] + part*ordered[int(place)+1]
}

// Explained is the share of all the values' variance that lies between their groups (η²).
func Explained(groups [][]float64) float64 {
	total := sumOfSquares(slices.Concat(groups...))
	if total == 0 {
		return 0
	}
	var within float64
	for _, group := range groups {
		within += sumOfSquares(group)
	}
	return max(0, 1-within/total)
}

func sumOfSquares(values []float64) float64 {
	if len(values) < 2 {
		return 0
	}
	return stat.Variance(values, nil) * float64(len(values)-1)
}

func standardError(values []float64) float64 {
	return stat.StdErr(stat.StdDev(values, nil), float64(len(values)))
}

func critical(freedom float64) float64 { return student(freedom).Quantile(0.975) }

func student(freedom float64) distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: freedom} }

func sorted(values []float64) []float64 {
	values = slices.Clone(values)
	slices.Sort(values)
	return values
}

// Holm raises each p-value so that the chance of any false claim, among so many tests, is at most
// the level at which they are read (Holm, 1979). There may be more tests than values. NaN stays.
func Holm(p []float64, tests int) []float64 {
	var order []int
	for i, value := range p {
		if !math.IsNaN(value) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	raised, floor := slices.Clone(p), 0.0
	for rejected, i := range order {
		floor = max(floor, min(1, float64(tests-rejected)*p[i]))
		raised[i] = floor
	}
	return raised
}
