package compare

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"rlsweep/results/rank"
)

// A band has many points, and needs each less exactly than a figure in a table does.
const draws, bandDraws = 10000, 1000

// Aggregate is a label's normalised scores, summed up over the shared tasks.
type Aggregate struct {
	Label                  string
	IQM, Mean, Median, Gap Estimate
	Profile                []Point // the share of scores above each threshold
	Curve                  []Point // the IQM against steps; none unless every task has a stretch of them in common
}

// Statistics names [Aggregate.Estimates].
var Statistics = []string{"IQM", "mean", "median", "optimality gap"}

// Estimates are in the order of [Statistics].
func (a Aggregate) Estimates() []Estimate { return []Estimate{a.IQM, a.Mean, a.Median, a.Gap} }

// Point is an estimate at a place along an axis.
type Point struct {
	X float64
	Estimate
}

// Improvement is the probability that a job of Label beats one of Over on a task picked at random.
type Improvement struct {
	Label, Over string
	Estimate
	Ahead bool // Label comes before Over in the comparison
}

func (c *Comparison) aggregate(ctx context.Context) error {
	samples := map[string]*sample{}
	for _, label := range c.Labels {
		byTask := make([][]float64, len(c.Shared))
		for i, t := range c.Shared {
			for _, run := range t.Cells[label].Runs {
				byTask[i] = append(byTask[i], t.Range.Normalised(run.Score))
			}
		}
		samples[label] = newSample(byTask)
	}
	thresholds := profileThresholds(samples)
	for _, label := range c.Labels {
		s := samples[label]
		e := bootstrap(label, draws, []*sample{s}, func(w [][]int) []float64 { return s.summary(w[0]) })
		profile := bootstrap(label, bandDraws, []*sample{s}, func(w [][]int) []float64 { return s.above(w[0], thresholds) })
		c.Aggregates = append(c.Aggregates, Aggregate{label, e[0], e[1], e[2], e[3], points(thresholds, profile), c.curve(label)})
	}
	slices.SortStableFunc(c.Aggregates, func(a, b Aggregate) int { return cmp.Compare(b.IQM.Value, a.IQM.Value) })
	for i, a := range c.Aggregates {
		c.Labels[i] = a.Label
	}
	var reversed []Improvement
	for i, label := range c.Labels {
		for _, over := range c.Labels[i+1:] {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			s, other := samples[label], samples[over]
			e := bootstrap(label+"\n"+over, draws, []*sample{s, other}, func(w [][]int) []float64 { return []float64{s.beats(w[0], other, w[1])} })[0]
			c.Improvements = append(c.Improvements, Improvement{label, over, e, true})
			reversed = append(reversed, Improvement{over, label, Estimate{1 - e.Value, 1 - e.High, 1 - e.Low}, false})
		}
	}
	c.Improvements = append(c.Improvements, reversed...)
	return nil
}

// profileThresholds are hundredths, from just below all scores to above them, and at least from 0 to 1.
// They stop at −1 and 2, lest one outlier squeeze the rest.
func profileThresholds(samples map[string]*sample) (thresholds []float64) {
	low, high := 0.0, 1.0
	for _, s := range samples {
		low, high = min(low, floats.Min(s.values)), max(high, floats.Max(s.values))
	}
	for hundredths := math.Ceil(100*max(-1, low)) - 1; hundredths <= math.Ceil(100*min(2, high)); hundredths++ {
		thresholds = append(thresholds, hundredths/100)
	}
	return thresholds
}

func points(places []float64, estimates []Estimate) []Point {
	all := make([]Point, len(places))
	for i, x := range places {
		all[i] = Point{x, estimates[i]}
	}
	return all
}

// curve leaves out lost runs, which have none.
func (c *Comparison) curve(label string) []Point {
	steps, value := func(p rank.Point) float64 { return p.Steps }, func(p rank.Point) float64 { return p.Value }
	byTask := make([][][]rank.Point, len(c.Shared))
	for i, t := range c.Shared {
		for _, run := range t.Cells[label].Runs {
			if len(run.Learning) > 0 {
				byTask[i] = append(byTask[i], run.Learning)
			}
		}
		if len(byTask[i]) == 0 {
			return nil
		}
	}
	places := rank.SharedPlaces(slices.Concat(byTask...), steps)
	if len(places) < 2 {
		return nil
	}
	samples := make([]*sample, len(places))
	for k, x := range places {
		scores := make([][]float64, len(byTask))
		for i, curves := range byTask {
			for _, curve := range curves {
				scores[i] = append(scores[i], c.Shared[i].Range.Normalised(rank.Interpolate(curve, steps, value, x)))
			}
		}
		samples[k] = newSample(scores)
	}
	// A run is drawn whole, so one set of weights serves every place.
	return points(places, bootstrap(label, bandDraws, samples[:1], func(w [][]int) []float64 {
		iqms := make([]float64, len(samples))
		for k, s := range samples {
			iqms[k] = s.iqm(w[0])
		}
		return iqms
	}))
}
