package kernel

import (
	"math"
	"math/rand/v2"

	"rlsweep/rl/internal/linalg"
)

const (
	candidatesPerLandmark = 6
	// Picking ends once the candidates' distances to the landmarks sum to less.
	leastTotalDistance = 1e-6
	rejectionTries     = 32
)

// PickLandmarks returns the indices of at most that many distinct rows of points.
// Each is drawn from a random pool with a chance proportional to its scaled
// distance from the nearest earlier one, so every prefix is spread out too.
func PickLandmarks(points linalg.Matrix[float64], scaling Scaling, most int, rng *rand.Rand) []int {
	most = min(most, points.Rows)
	pool := drawDistinct(points.Rows, min(points.Rows, candidatesPerLandmark*most), rng)
	var candidates linalg.Points[float32]
	candidates.Reset(points.Cols)
	z := make([]float64, points.Cols)
	draw := weightedDraw{weights: make([]float32, len(pool)), bound: math.MaxFloat32}
	for i, row := range pool {
		candidates.Append(scaling.Apply(z, points.Row(row)))
		draw.weights[i] = math.MaxFloat32
	}
	picked := make([]int, 0, most)
	for next, ok := 0, true; ok && len(picked) < most; next, ok = draw.next(rng) {
		picked = append(picked, pool[next])
		candidates.LowerDistances(draw.weights, scaling.Apply(z, points.Row(pool[next])))
		draw.weights[next] = 0 // even if its coordinates overflowed
	}
	return picked
}

// drawDistinct returns count of the numbers below n, in random order.
func drawDistinct(n, count int, rng *rand.Rand) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	for i := range count {
		j := i + rng.IntN(n-i)
		all[i], all[j] = all[j], all[i]
	}
	return all[:count]
}

// weightedDraw draws indices in proportion to weights that only ever fall.
type weightedDraw struct {
	weights []float32
	bound   float32 // no weight is larger
}

// next tries rejection sampling, which needs no pass over the weights. If that
// takes too long it makes the pass, which also tightens the bound.
func (w *weightedDraw) next(rng *rand.Rand) (index int, ok bool) {
	for range rejectionTries {
		if i := rng.IntN(len(w.weights)); w.weights[i] > max(rng.Float32()*w.bound, leastTotalDistance) {
			return i, true
		}
	}
	total := 0.0
	w.bound = 0
	for _, weight := range w.weights {
		total += float64(weight)
		if weight > w.bound {
			w.bound = weight
		}
	}
	if total < leastTotalDistance {
		return 0, false
	}
	left := float64(rng.Float64() * total)
	for i, weight := range w.weights {
		if left -= float64(weight); left < 0 {
			return i, true
		}
	}
	return 0, false
}
