package kernel

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"rlsweep/rl"
	"rlsweep/rl/internal/linalg"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// sample draws points in dimensions of very different spreads, and f at each.
func sample(n int, f func(x []float64) float64) (points, targets linalg.Matrix[float64]) {
	rng := seeded()
	points, targets = linalg.New[float64](n, 3), linalg.New[float64](1, n)
	for i := range n {
		copy(points.Row(i), []float64{rng.NormFloat64(), 100 + 10*rng.NormFloat64(), 0.01 * rng.NormFloat64()})
		targets.Data[i] = f(points.Row(i))
	}
	return points, targets
}

func wave(x []float64) float64 { return math.Sin(x[0]) + x[1]/100 }

func regress(t *testing.T, s Settings, points, targets linalg.Matrix[float64]) *Model {
	t.Helper()
	model, err := new(Fitter).Regress(t.Context(), s, points, targets, seeded())
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestFitWithEveryPointALandmarkIsKernelRidgeRegression(t *testing.T) {
	const n, reg = blockRows + 9, 0.1
	points, targets := sample(n, wave)
	for kind, profile := range map[linalg.Kernel]func(d float64) float64{
		linalg.Matern12: func(d float64) float64 { return math.Exp(-d) },
		linalg.Matern32: func(d float64) float64 { return (1 + math.Sqrt(3)*d) * math.Exp(-math.Sqrt(3)*d) },
		linalg.Gaussian: func(d float64) float64 { return math.Exp(-d * d / 2) },
	} {
		model := regress(t, Settings{Kind: kind, Bandwidth: 0.3, Reg: reg, MaxNystrom: n}, points, targets)
		// The penalised constant term adds a constant to the kernel.
		k := func(x, y []float64) float64 {
			a, b := model.Scaling.Apply(make([]float64, 3), x), model.Scaling.Apply(make([]float64, 3), y)
			return profile(floats.Distance(a, b, 2)) + 1/termPenalty
		}
		system := mat.NewDense(n, n, nil)
		for i := range n {
			for j := range n {
				system.Set(i, j, k(points.Row(i), points.Row(j)))
			}
			system.Set(i, i, system.At(i, i)+reg)
		}
		var alpha mat.VecDense
		if err := alpha.SolveVec(system, mat.NewVecDense(n, targets.Data)); err != nil {
			t.Fatal(err)
		}
		query, want := []float64{0.3, 95, 0.004}, 0.0
		for i := range n {
			want += alpha.AtVec(i) * k(query, points.Row(i))
		}
		if got := model.Value(query); math.Abs(got-want) > 1e-6 {
			t.Errorf("%s: predicted %v, want %v", kindNames[kind], got, want)
		}
	}
}

func TestTinyRidgeInterpolatesDespiteDuplicatesAndConstantDimensions(t *testing.T) {
	points, targets := sample(120, wave)
	for i := range points.Rows {
		copy(points.Row(i), points.Row(i%40))
		points.Row(i)[2], targets.Data[i] = 7, targets.Data[i%40]
	}
	for kind := range kindNames {
		for _, reg := range []float64{0, 1e-9} {
			model := regress(t, Settings{Kind: linalg.Kernel(kind), Bandwidth: 1, Reg: reg, MaxNystrom: 1000, Order: 2}, points, targets)
			if model.Landmarks.Rows != 40 {
				t.Errorf("%d landmarks among 40 distinct points", model.Landmarks.Rows)
			}
			for i, want := range targets.Data {
				if got := model.Value(points.Row(i)); math.Abs(got-want) > 1e-3 {
					t.Fatalf("%s, reg %g: predicted %v, want %v", kindNames[kind], reg, got, want)
				}
			}
		}
	}
}

func TestPolynomialTermsExtrapolateTheirDegree(t *testing.T) {
	for order := range maxOrder + 1 {
		f := func(x []float64) float64 { return math.Pow(1+x[0]-x[1]/100+30*x[2], float64(order)) }
		points, targets := sample(100, f)
		model := regress(t, Settings{Bandwidth: 1, Reg: 1e-9, MaxNystrom: 5, Order: order}, points, targets)
		if far := []float64{6, 20, 0.05}; math.Abs(model.Value(far)/f(far)-1) > 1e-5 {
			t.Errorf("order %d: predicted %v, want %v", order, model.Value(far), f(far))
		}
		if float64(model.Terms()) != CountTerms(3, order) {
			t.Errorf("order %d has %d terms, counted as %v", order, model.Terms(), CountTerms(3, order))
		}
	}
}

func TestFirstLandmarksCoverRareClusters(t *testing.T) {
	points, _ := sample(600, wave)
	for i := range points.Rows {
		floats.Scale(1e-4, points.Row(i))
		if i < 30 {
			points.Row(i)[0] += float64(1 + i%3)
		}
	}
	unscaled, clusters := Scaling{Centre: make([]float64, 3), Scale: []float64{1, 1, 1}}, map[float64]bool{}
	for _, i := range PickLandmarks(points, unscaled, 100, seeded())[:5] {
		clusters[math.Round(points.Row(i)[0])] = true
	}
	if len(clusters) != 4 {
		t.Errorf("the first five landmarks lie in clusters %v, want all four", clusters)
	}
}

func TestFeaturesAgreeAcrossPrecisionsAndPrefixesWithoutAllocating(t *testing.T) {
	points, _ := sample(50, wave)
	scaling, x := Standardise(points, 1), []float64{0.5, 90, 0.01}
	whole := NewBasis(linalg.Matern32, 2, scaling, points, nil)
	part := NewBasis(linalg.Matern32, 2, scaling, points, []int{0, 1, 2})
	wide, narrow, prefix := make([]float64, whole.Size()), make([]float32, whole.Size()), make([]float64, part.Size())
	if n := testing.AllocsPerRun(2, func() {
		whole.Features(wide, x)
		whole.Features32(narrow, x)
		part.Features(prefix, x)
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
	if !slices.Equal(prefix, wide[:len(prefix)]) {
		t.Errorf("features %v do not begin %v", wide, prefix)
	}
	if !slices.EqualFunc(wide, narrow, func(a float64, b float32) bool { return math.Abs(a-float64(b)) < 1e-5 }) {
		t.Errorf("float32 features %v, want %v", narrow, wide)
	}
}

func TestLoadedModelPredictsAlikeAndDamageIsRefused(t *testing.T) {
	points, targets := sample(60, wave)
	model := regress(t, Settings{Kind: linalg.Gaussian, Bandwidth: 1, Reg: 0.1, MaxNystrom: 20, Order: 1}, points, targets)
	saved := model.Save("actor")
	loaded, err := Load(saved, "actor", 3, 1)
	if err != nil {
		t.Fatal(err)
	}
	if x := points.Row(7); loaded.Value(x) != model.Value(x) {
		t.Errorf("loaded model gives %v, want %v", loaded.Value(x), model.Value(x))
	}
	for i := range saved {
		if _, err := Load(slices.Delete(slices.Clone(saved), i, i+1), "actor", 3, 1); err == nil {
			t.Errorf("loaded without %s", saved[i].Name)
		}
	}
	saved[0].Values[0] = 9
	if _, err := Load(saved, "actor", 3, 1); err == nil {
		t.Error("loaded an unknown kernel")
	}
}

func TestOverflowIsDivergence(t *testing.T) {
	points, targets := sample(20, wave)
	_, err := new(Fitter).Regress(t.Context(), Settings{Bandwidth: 1e-300, MaxNystrom: 9, Order: 3}, points, targets, seeded())
	if !errors.Is(err, rl.ErrDiverged) {
		t.Errorf("got %v, want divergence", err)
	}
}

func TestFitStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	points, targets := sample(3*blockRows, wave)
	basis, rows := Settings{Bandwidth: 1, MaxNystrom: 5}.NewBasis(points, seeded()), 0
	_, err := new(Fitter).Solve(ctx, basis, 1, targets, func([]float64, int) { rows++; cancel() })
	if !errors.Is(err, context.Canceled) || rows > blockRows {
		t.Errorf("got %v after %d rows, want cancellation within a block", err, rows)
	}
}
