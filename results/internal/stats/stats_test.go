package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"rlsweep/results/score"

	"gonum.org/v1/gonum/floats/scalar"
)

// The wanted values are SciPy's: trim_mean(x, 0.25); Margin's formula, from
// t.ppf and sem; the interval and p-value of ttest_1samp(x, 0);
// and numpy.quantile(x, 0.25).
func TestAgreesWithSciPy(t *testing.T) {
	for _, c := range []struct {
		values                            []float64
		iqm, margin, student, p, quartile float64
	}{
		{[]float64{3.5, -1.25}, 1.125, 30.1772362484149, 30.1772362484149, 0.718375822867259, -0.0625},
		{[]float64{120.5, 98.25, 143}, 120.58333333333333, 77.72493545504547, 55.58287042183484, 0.011283286214261697, 109.375},
		{[]float64{2000, 0, 0, 0}, 0, 2151.326364874731, 1591.2231526418536, 0.3910022189557705, 0},
		{[]float64{-150, -140, 20, 210, 220}, 30, 559.9329120773305, 223.74082407914756, 0.711574260022827, -140},
		{[]float64{0, 0, 1, 1, 99, 99, 100, 100}, 50, 103.10364906054508, 44.24258284796997, 0.031891336342663966, 0.75},
		{
			[]float64{-88.5, 12, 240.25, 251, 233.5, 198, -301, 260, 247.75, 221},
			192.08333333333334, 155.3112806204162, 136.67665469668552, 0.0642137259347606, 58.5,
		},
	} {
		_, margin, p := PairedTest(c.values)
		for name, pair := range map[string][2]float64{
			"IQM": {score.IQM(c.values), c.iqm}, "margin": {Margin(c.values), c.margin},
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

func TestTiesGiveNoCertainty(t *testing.T) {
	for _, c := range []struct {
		values []float64
		p      float64
	}{
		{[]float64{0, 0}, 1},
		{[]float64{-3, -3}, 0.5},
		{[]float64{500, 500, 500}, 0.25},
		{[]float64{0.1, 0.10000000000000003, 0.09999999999999998, 0.1, 0.1, 0.1}, 1.0 / 32},
	} {
		if _, margin, p := PairedTest(c.values); !math.IsNaN(margin) || p != c.p || !math.IsNaN(Margin(c.values)) {
			t.Errorf("%v: margin %v, paired margin %v, p %v", c.values, Margin(c.values), margin, p)
		}
	}
}

func TestTheMarginShrinksWithEachSeed(t *testing.T) {
	for name, draw := range map[string]func(*rand.Rand) float64{"normal": (*rand.Rand).NormFloat64, "skewed": (*rand.Rand).ExpFloat64} {
		rng, sums := rand.New(rand.NewPCG(1, 2)), make([]float64, 17)
		for range 500 {
			values := []float64{draw(rng)}
			for len(values) < len(sums)-1 {
				values = append(values, draw(rng))
				sums[len(values)] += Margin(values)
			}
		}
		for n := 3; n < len(sums); n++ {
			if sums[n] >= sums[n-1] {
				t.Errorf("%s: the mean margin grows by %.2f times from %d seeds to %d", name, sums[n]/sums[n-1], n-1, n)
			}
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
	truth, covered := score.IQM(sample(population)), 0
	for range trials {
		if values := sample(seeds); math.Abs(score.IQM(values)-truth) <= Margin(values) {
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
		{"skewed", (*rand.Rand).ExpFloat64, 0.92},
		{"one seed in five fails", failing(0.2), 0.93},
		// All of three seeds fall on one side a quarter of the time, and then nothing hints at the other.
		{"half the seeds fail", failing(0.5), 0.8},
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
