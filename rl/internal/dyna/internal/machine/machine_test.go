package machine

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"rlsweep/rl"
	"rlsweep/rl/internal/linalg"
)

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// uniform returns points between −1 and 1.
func uniform(rng *rand.Rand, dims, count int) Matrix {
	points := New(dims, count)
	for j := range points.Data {
		points.Data[j] = 2*rng.Float32() - 1
	}
	return points
}

// valuesOf returns one row: f at the first two coordinates of each point.
func valuesOf(points Matrix, f func(x, y float64) float64) Matrix {
	values := New(1, points.Cols)
	for j := range values.Data {
		values.Data[j] = float32(f(float64(points.Row(0)[j]), float64(points.Row(1)[j])))
	}
	return values
}

func distance(a, b Matrix) float64 {
	return math.Sqrt(squaredDistance(a.Data, b.Data) / float64(len(a.Data)))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wave(x, y float64) float64 { return math.Sin(3*x) + y }

func TestAMachinePredictsWhatItsDesignFitted(t *testing.T) {
	rng := newRand()
	for range 40 {
		form := Form{Landmarks: 1 + rng.IntN(70), Width: 1, Products: rng.IntN(2) == 0, Hinges: rng.IntN(2) == 0, Warped: rng.IntN(2) == 0}
		points := uniform(rng, 1+rng.IntN(20), 1+rng.IntN(3*Lanes))
		basis := must(NewBasis(form, points, Matrix{}, rng))
		weights := uniform(rng, 1+rng.IntN(9), basis.Size())
		if gap := distance(basis.Machine(weights).At(points), Fitted(basis.Design(points), weights)); !(gap < 2e-3) {
			t.Fatalf("%+v at %d×%d points: the two differ by %g", form, points.Rows, points.Cols, gap)
		}
	}
}

func TestWhitenedFeaturesReproduceTheKernel(t *testing.T) {
	rng := newRand()
	points := uniform(rng, 3, 30)
	basis := must(NewBasis(Form{Landmarks: 30, Width: 0.5}, points, Matrix{}, rng))
	design, projected := basis.Design(points), New(30, 3)
	linalg.Mul(projected, 1, basis.standardised(points), linalg.Transposed, basis.Projection, linalg.Transposed, 0)
	for i := range 30 {
		for j := range 30 {
			got := float64(linalg.Dot(design.Row(i)[:30], design.Row(j)[:30]))
			if want := 1 / (1 + squaredDistance(projected.Row(i), projected.Row(j))); !(math.Abs(got-want) < 1e-3) {
				t.Fatalf("points %d and %d: got %g, want %g", i, j, got, want)
			}
		}
	}
}

func TestProductsAndHingesAreExact(t *testing.T) {
	rng := newRand()
	f := func(x, y float64) float64 { return x*y + 2*math.Abs(x) - y*y }
	points, fresh := uniform(rng, 3, 200), uniform(rng, 3, 200)
	basis := must(NewBasis(Form{Landmarks: 1, Width: 1, Products: true, Hinges: true, Margin: 0.2}, points, Matrix{}, rng))
	weights := must(Ridge(basis.Design(points), valuesOf(points, f), 1e-6))
	if gap := distance(basis.Machine(weights).At(fresh), valuesOf(fresh, f)); !(gap < 1e-3) {
		t.Errorf("the error is %g", gap)
	}
}

// regress fits the targets twice, so that the penalties settle, and returns the machine.
func regress(points, targets Matrix, unevenness float64) (*Machine, Fit) {
	basis := must(NewBasis(Form{Landmarks: 60, Width: 1}, points, Matrix{}, newRand()))
	var evidence Evidence
	must(evidence.Regress(basis.Design(points), targets, basis.Blocks(), unevenness))
	fit := must(evidence.Regress(basis.Design(points), targets, basis.Blocks(), unevenness))
	return basis.Machine(fit.Weights), fit
}

func TestTheEvidenceSuitsTheRidgeToTheNoise(t *testing.T) {
	rng := newRand()
	points, fresh := uniform(rng, 2, 300), uniform(rng, 2, 300)
	for _, c := range []struct{ noise, mostError, leastLeftOut, mostLeftOut float64 }{{0, 0.02, 0, 1e-3}, {0.5, 0.17, 0.08, 0.2}} {
		targets := valuesOf(points, func(x, y float64) float64 { return wave(x, y) + c.noise*rng.NormFloat64() })
		m, fit := regress(points, targets, 0)
		if gap := distance(m.At(fresh), valuesOf(fresh, wave)); !(gap < c.mostError) {
			t.Errorf("noise %g: the error is %g", c.noise, gap)
		}
		if got := float64(fit.Error); !(got > c.leastLeftOut && got < c.mostLeftOut) {
			t.Errorf("noise %g: the median squared error left out is %g", c.noise, got)
		}
	}
}

func TestANoisyPlaceDoesNotBlurAQuietOne(t *testing.T) {
	rng := newRand()
	points, quiet := uniform(rng, 2, 400), uniform(rng, 2, 200)
	for j, y := range quiet.Row(1) {
		quiet.Row(1)[j] = -max(y, -y)
	}
	targets := valuesOf(points, func(x, y float64) float64 { return wave(x, y) + 3*max(0, y-0.5)*rng.NormFloat64() })
	even, _ := regress(points, targets, 0)
	uneven, _ := regress(points, targets, 1)
	want := valuesOf(quiet, wave)
	if before, after := distance(even.At(quiet), want), distance(uneven.At(quiet), want); !(after < before/2) {
		t.Errorf("the quiet place's error goes from %g to %g", before, after)
	}
}

func TestLogisticFindsTheChances(t *testing.T) {
	rng := newRand()
	chance := func(x, y float64) float64 { return 1 / (1 + math.Exp(4-8*x*x-2*y)) }
	points := uniform(rng, 2, 3000)
	labels := valuesOf(points, func(x, y float64) float64 { return math.Floor(chance(x, y) + rng.Float64()) })
	basis := must(NewBasis(Form{Landmarks: 20, Width: 2, Products: true, Warped: true}, points, Matrix{}, rng))
	m := basis.Machine(must(Logistic(basis.Design(points), labels.Data, 0.1)))
	m.Shift(0, RareOdds)
	got := m.At(points)
	linalg.Sigmoid(got.Data)
	if gap := distance(got, valuesOf(points, chance)); !(gap < 0.04) {
		t.Errorf("the chances are off by %g", gap)
	}
}

func TestTheMetricIsNarrowWhereTheFunctionBends(t *testing.T) {
	points := uniform(newRand(), 4, 500)
	m, _ := regress(points, valuesOf(points, wave), 0)
	metric := m.Metric(points, []float32{1}, 0.9)
	for i := 1; i < 4; i++ {
		if bent, straight := metric.Row(0)[0], metric.Row(i)[i]; !(bent > 3*straight) {
			t.Errorf("input 0 is stretched by %g, and input %d by %g", bent, i, straight)
		}
	}
}

func TestEqualPointsMakeOneLandmark(t *testing.T) {
	points := linalg.Shape(repeated(7, 60), 3, 20)
	basis := must(NewBasis(Form{Landmarks: 9, Width: 1, Products: true, Hinges: true, Warped: true}, points, Matrix{}, newRand()))
	got := basis.Machine(must(Ridge(basis.Design(points), Rows(points, 0, 1), 0))).At(points).Data
	if basis.Landmarks.Rows != 1 || !(slices.Min(got) > 6.99 && slices.Max(got) < 7.01) {
		t.Errorf("%d landmarks predict %v", basis.Landmarks.Rows, got)
	}
}

func TestADesignThatIsNotFiniteIsADivergence(t *testing.T) {
	design := uniform(newRand(), 20, 3)
	design.Data[4] = float32(math.Inf(1))
	if _, err := Ridge(design, New(1, 20), 1); !errors.Is(err, rl.ErrDiverged) {
		t.Errorf("got %v", err)
	}
}
