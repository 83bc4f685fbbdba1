package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var kernelFormulas = map[Kernel]func(d float64) float64{
	Matern12: func(d float64) float64 { return math.Exp(-d) },
	Matern32: func(d float64) float64 { return (1 + math.Sqrt(3)*d) * math.Exp(-math.Sqrt(3)*d) },
	Gaussian: func(d float64) float64 { return math.Exp(-d * d / 2) },
}

func TestPointsGiveDistancesAndKernels(t *testing.T) {
	inBothPrecisions(t, testPoints[float32], testPoints[float64])
}

func testPoints[T Float](t *testing.T) {
	onEveryPath(t, func(r *rand.Rand) (results []T) {
		var p Points[T]
		for _, count := range slices.Backward(edges[1:]) {
			for _, dimension := range []int{1, 8, 31} {
				points, x := newFenced[float64](r, count, dimension), newFenced[float64](r, 1, dimension).Row(0)
				p.Reset(dimension)
				distances := make([]float64, count)
				for i := range count {
					p.Append(points.Row(i))
					for d, value := range points.Row(i) {
						distances[i] = math.Hypot(distances[i], value-x[d])
					}
				}
				results = append(results, checkScans(t, r, &p, x, distances)...)
			}
		}
		return results
	})
}

func checkScans[T Float](t *testing.T, r *rand.Rand, p *Points[T], x, distances []float64) (results []T) {
	out := newFenced[T](r, 1, p.Len())
	check := func(what string, want func(i int, d float64) float64) {
		for i, got := range out.values(t) {
			expected := want(i, distances[i])
			checkNear(t, what, float64(got), expected, 8*epsilon[T]()*max(1, expected))
		}
		results = append(results, out.values(t)...)
	}
	for kernel := range squaredDistance {
		p.Kernel(out.Row(0), kernel, x)
		check("a kernel", func(_ int, d float64) float64 { return kernelFormulas[kernel](d) })
	}
	p.SquaredDistances(out.Row(0), x)
	check("a squared distance", func(_ int, d float64) float64 { return d * d })

	before := out.values(t)
	if index, squared := p.Nearest(x); squared != slices.Min(before) || index != slices.Index(before, squared) {
		t.Fatalf("the nearest of %v is not number %d at %v", before, index, squared)
	}
	p.LowerDistances(out.Row(0), x)
	check("a running minimum", func(i int, d float64) float64 { return min(d, float64(before[i])) })
	return results
}

func TestKernelsAtTheExtremes(t *testing.T) {
	inBothPrecisions(t, testExtremes[float32], testExtremes[float64])
}

func testExtremes[T Float](t *testing.T) {
	onEveryPath(t, func(*rand.Rand) (results []T) {
		var p Points[T]
		p.Reset(1)
		for _, x := range []float64{0, 1e3, 1e200, math.NaN()} {
			p.Append([]float64{x})
		}
		for kernel := range squaredDistance {
			out := make([]T, p.Len())
			p.Kernel(out, kernel, []float64{0})
			if out[0] != 1 || out[1] <= 0 || out[1] > 2e-16 || out[2] != out[1] || !math.IsNaN(float64(out[3])) {
				t.Errorf("set %d: kernel %d gives %v at no distance, far, farther and NaN", inUse, kernel, out)
			}
			results = append(results, out...)
		}
		return results
	})
}

func TestDecayIsAccurateOverItsRange(t *testing.T) {
	for x := 0.0; x < 40; x += 1.0 / 64 {
		want := math.Exp(-x)
		checkNear(t, "in float32", float64(decay(float32(x))), want, 1.5*epsilon[float32]()*want)
		checkNear(t, "in float64", decay(x), want, 2.5*epsilon[float64]()*want)
	}
}
