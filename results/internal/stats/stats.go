// Package stats estimates a config's score from few seeds. Where there are too
// few values for an answer, the answer is NaN.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// IQM is the interquartile mean: the mean of what is left when the lowest and
// highest ⌊n/4⌋ values are dropped.
func IQM(values []float64) float64 {
	cut := len(values) / 4
	return stat.Mean(sorted(values)[cut:len(values)-cut], nil)
}

// Margin is half the width of a 95% interval around the IQM: the larger of
// Yuen's margin for a trimmed mean and Student's for the plain mean. Yuen's alone
// covers too little when the few middle values happen to lie close together.
//
// With h values kept, and w the values clamped to the range of those, Yuen's is
//
//	t(h-1) √(Σ(w - mean w)² / (h (h-1)))
func Margin(values []float64) float64 {
	n, cut := len(values), len(values)/4
	if n < 2 {
		return math.NaN()
	}
	clamped := sorted(values)
	for i := range cut {
		clamped[i], clamped[n-1-i] = clamped[cut], clamped[n-1-cut]
	}
	kept := float64(n - 2*cut)
	yuen := critical(kept-1) * math.Sqrt(stat.Variance(clamped, nil)*float64(n-1)/(kept*(kept-1)))
	return max(yuen, critical(float64(n-1))*standardError(values))
}

// PairedTest is Student's two-sided test that differences have mean zero. It
// returns their mean, that mean's 95% margin, and the p-value.
func PairedTest(differences []float64) (mean, margin, p float64) {
	mean = stat.Mean(differences, nil)
	if len(differences) < 2 {
		return mean, math.NaN(), math.NaN()
	}
	freedom, spread := float64(len(differences)-1), standardError(differences)
	if mean == 0 {
		return mean, critical(freedom) * spread, 1
	}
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
