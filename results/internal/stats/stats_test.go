package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
)

// The wanted values are SciPy's: trim_mean(x, 0.25); the intervals of
// ttest_ind(x, zeros, trim=0.25, equal_var=False) and ttest_1samp(x, 0); the
// latter's p-value; and numpy.quantile(x, 0.25).
func TestAgreesWithSciPy(t *testing.T) {
	for _, c := range []struct {
		values                          []float64
		iqm, yuen, student, p, quartile float64
	}{
		{[]float64{3.5, -1.25}, 1.125, 30.1772362484149, 30.1772362484149, 0.718375822867259, -0.0625},
		{[]float64{120.5, 98.25, 143}, 120.58333333333333, 55.58287042183484, 55.58287042183484, 0.011283286214261697, 109.375},
		{[]float64{2000, 0, 0, 0}, 0, 0, 1591.2231526418536, 0.3910022189557705, 0},
		{[]float64{-150, -140, 20, 210, 220}, 30, 615.2442361253535, 223.74082407914756, 0.711574260022827, -140},
		{[]float64{0, 0, 1, 1, 99, 99, 100, 100}, 50, 127.32436983526085, 44.24258284796997, 0.031891336342663966, 0.75},
		{
			[]float64{-88.5, 12, 240.25, 251, 233.5, 198, -301, 260, 247.75, 221},
			192.08333333333334, 152.29556660334705, 136.67665469668552, 0.0642137259347606, 58.5,
		},
	} {
		_, margin, p := PairedTest(c.values)
		for name, pair := range map[string][2]float64{
			"IQM": {IQM(c.values), c.iqm}, "margin": {Margin(c.values), max(c.yuen, c.student)},
			"paired margin": {margin, c.student}, "p": {p, c.p}, "quartile": {Quantile(c.values, 0.25), c.quartile},
		} {
			if !scalar.EqualWithinAbsOrRel(pair[0], pair[1], 1e-12, 1e-9) {
				t.Errorf("%s of %v = %v, want %v", name, c.values, pair[0], pair[1])
			}
		}
	}
}

func TestOneValueGivesNoInterval(t *testing.T) {
	mean, margin, p := PairedTest([]float64{5})
	if mean != 5 || !math.IsNaN(margin) || !math.IsNaN(p) || !math.IsNaN(Margin([]float64{5})) {
		t.Errorf("PairedTest = %v, %v, %v; Margin = %v", mean, margin, p, Margin([]float64{5}))
	}
}

func TestDifferencesWithoutSpread(t *testing.T) {
	for difference, want := range map[float64]float64{0: 1, -3: 0} {
		if _, margin, p := PairedTest([]float64{difference, difference}); margin != 0 || p != want {
			t.Errorf("twice %v: margin %v, p %v", difference, margin, p)
		}
	}
}

func TestExplained(t *testing.T) {
	// The squares sum to 20 in all, and to 4 within the groups.
	if got := Explained([][]float64{{0, 2}, {4, 6}}); !scalar.EqualWithinAbs(got, 0.8, 1e-12) {
		t.Errorf("Explained = %v, want 0.8", got)
	}
}

// coverage is how often the interval from so many seeds holds the population's IQM.
func coverage(draw func(*rand.Rand) float64, seeds int) float64 {
	const trials, population = 4000, 100_000
	rng := rand.New(rand.NewPCG(1000, uint64(seeds)))
	sample := func(n int) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = draw(rng)
		}
		return values
	}
	truth, covered := IQM(sample(population)), 0
	for range trials {
		if values := sample(seeds); math.Abs(IQM(values)-truth) <= Margin(values) {
			covered++
		}
	}
	return float64(covered) / trials
}

// With -v this prints the coverage that docs/benchmarks.md gives.
func TestIntervalCoversTheTruth(t *testing.T) {
	failing := func(share float64) func(*rand.Rand) float64 {
		return func(r *rand.Rand) float64 {
			if r.Float64() < share {
				return -100 + 40*r.NormFloat64()
			}
			return 200 + 40*r.NormFloat64()
		}
	}
	for _, c := range []struct {
		name  string
		draw  func(*rand.Rand) float64
		least float64
	}{
		{"normal", (*rand.Rand).NormFloat64, 0.94},
		{"heavy tails", func(r *rand.Rand) float64 { return r.ExpFloat64() - r.ExpFloat64() }, 0.94},
		{"skewed", (*rand.Rand).ExpFloat64, 0.9},
		{"one seed in five fails", failing(0.2), 0.9},
		// All of three seeds fall on one side a quarter of the time, and then nothing hints at the other.
		{"half the seeds fail", failing(0.5), 0.75},
	} {
		for _, seeds := range []int{2, 3, 4, 5, 10, 20} {
			got := coverage(c.draw, seeds)
			t.Logf("%s, %d seeds: %.1f%%", c.name, seeds, 100*got)
			if got < c.least {
				t.Errorf("%s, %d seeds: coverage %.3f, want at least %v", c.name, seeds, got, c.least)
			}
		}
	}
}
