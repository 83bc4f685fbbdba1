package rank

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"rlsweep/results/score"
)

// Point is how a run stood at some time.
type Point struct {
	Episodes, Steps                float64
	Value                          float64 // in Learning
	CumulativeReturn, TrainSeconds float64 // in Totals
}

// learning gives each evaluation's mean, or else the mean of the last tenth of the run at each point of
// totals. It then shares their memory if it can, since curves are most of what a report holds.
func learning(rows score.Rows, totals []Point) (points []Point) {
	const smoothingParts = 10
	for _, i := range thinned(len(rows.Evaluations)) {
		e := rows.Evaluations[i]
		points = append(points, Point{Episodes: float64(e.AfterEpisodes), Steps: float64(rows.Steps[e.From]), Value: score.Mean(rows.Values[e.From:e.To])})
	}
	if n := len(rows.Values); rows.Evaluations == nil {
		points = totals
		for k, i := range thinned(n) {
			points[k].Value = score.Mean(rows.Values[max(0, i+1-max(1, n/smoothingParts)) : i+1])
		}
	}
	if blank := func(p Point) bool { return math.IsNaN(p.Value) }; slices.ContainsFunc(points, blank) {
		return slices.DeleteFunc(slices.Clone(points), blank)
	}
	return points
}

func totals(returns, trainSeconds []float64, steps []int64) []Point {
	n := len(returns)
	cumulativeReturn, cumulativeSeconds := floats.CumSum(make([]float64, n), returns), floats.CumSum(make([]float64, n), trainSeconds)
	indices := thinned(n)
	points := make([]Point, len(indices))
	for k, i := range indices {
		points[k] = Point{Episodes: float64(i + 1), Steps: float64(steps[i]), CumulativeReturn: cumulativeReturn[i], TrainSeconds: cumulativeSeconds[i]}
	}
	return points
}

// thinned picks evenly spaced indices below n, the first and last among them.
func thinned(n int) []int {
	const curvePoints = 100
	indices := make([]int, min(n, curvePoints))
	for k := range indices {
		indices[k] = k * (n - 1) / max(1, len(indices)-1)
	}
	return indices
}

// SharedPlaces are where to compare curves, over the stretch that all of them cover: at their
// own points if those agree, and else evenly spaced. Without such a stretch there is one place, the latest start.
func SharedPlaces(curves [][]Point, along func(Point) float64) (places []float64) {
	from, to, most := 0.0, math.Inf(1), 0
	for _, curve := range curves {
		from, to, most = max(from, along(curve[0])), min(to, along(curve[len(curve)-1])), max(most, len(curve))
	}
	switch {
	case most == 0:
		return nil
	case from >= to:
		return []float64{from}
	}
	if places = ownPlaces(curves[0], along, from, to); len(places) > 1 && !slices.ContainsFunc(curves, func(curve []Point) bool {
		return !slices.Equal(places, ownPlaces(curve, along, from, to))
	}) {
		return append(places, to)
	}
	return floats.Span(make([]float64, most), from, to)
}

// ownPlaces leaves out to itself, which is the end of one curve only.
func ownPlaces(curve []Point, along func(Point) float64, from, to float64) (places []float64) {
	for _, p := range curve {
		if x := along(p); x >= from && x < to {
			places = append(places, x)
		}
	}
	return slices.Compact(places)
}

// Interpolate reads a curve at x, by straight lines between its points and level ones beyond its ends.
// Of several points at x, as evaluations within one episode are, the last counts.
func Interpolate(curve []Point, along, of func(Point) float64, x float64) float64 {
	i := sort.Search(len(curve), func(i int) bool { return along(curve[i]) > x })
	if i == 0 || i == len(curve) {
		return of(curve[max(0, i-1)])
	}
	before, after := curve[i-1], curve[i]
	share := (x - along(before)) / (along(after) - along(before))
	return of(before) + share*(of(after)-of(before))
}
