package report

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"rlsweep/results/internal/figure"
	"rlsweep/results/internal/stats"
	"rlsweep/results/rank"
	"rlsweep/results/score"
)

// axis is a way to measure how far a run has come.
type axis struct {
	name string
	of   func(rank.Point) float64
}

var (
	byEpisodes = axis{"episodes", func(p rank.Point) float64 { return p.Episodes }}
	bySteps    = axis{"steps", func(p rank.Point) float64 { return p.Steps }}
)

// measure is something that a curve follows, and how its seeds make a line and a band.
type measure struct {
	name, label, title, caption string
	curve                       func(rank.Run) []rank.Point
	of                          func(rank.Point) float64
	band                        func(seeds []float64) (low, middle, high float64)
}

// learning follows what the rule scores.
func learning(rule score.Rule) measure {
	name := rank.Printable(rule.Figure())
	m := measure{
		name: "return", label: name, title: "Return per episode",
		caption: "Interquartile mean over seeds; the band holds the middle half of them.",
		curve:   func(run rank.Run) []rank.Point { return run.Learning },
		of:      func(p rank.Point) float64 { return p.Value },
		band: func(seeds []float64) (low, middle, high float64) {
			return stats.Quantile(seeds, 0.25), score.IQM(seeds), stats.Quantile(seeds, 0.75)
		},
	}
	if !rule.ByReturn() {
		m.name, m.title = "metric-"+name, name+" per episode"
	}
	if rule.Evals {
		m.label, m.title = "evaluation "+name, "Evaluation "+name
	} else {
		m.caption += " Smoothed over a tenth of the run."
	}
	return m
}

func totals(run rank.Run) []rank.Point { return run.Totals }

var cumulativeMeasures = []measure{
	{
		name: "cumulative-return", label: "cumulative return", title: "Cumulative return", caption: "Mean ± standard deviation over seeds.",
		of: func(p rank.Point) float64 { return p.CumulativeReturn }, curve: totals, band: meanAndDeviation,
	},
	{
		name: "training-time", label: "training time (CPU s)", title: "Cumulative training time", caption: "Mean ± standard deviation over seeds.",
		of: func(p rank.Point) float64 { return p.TrainSeconds }, curve: totals, band: meanAndDeviation,
	},
}

func meanAndDeviation(seeds []float64) (low, middle, high float64) {
	mean, deviation := stat.MeanStdDev(seeds, nil)
	if len(seeds) == 1 {
		deviation = 0
	}
	return mean - deviation, mean, mean + deviation
}

func (s *section) curveCharts(along axis) []chart {
	const mostGrey = 60
	learnt := learning(s.group.Rule)
	f := figure.New(along.name, learnt.label, fullWidth, 300)
	for _, c := range spaced(s.others(), mostGrey) {
		line, _ := trace(c.Runs, along, learnt)
		f.Line(line, figure.Fade(figure.Muted, 0.3), 0.6)
	}
	if len(s.others()) > 0 {
		learnt.caption += " Other configs are grey."
	}
	charts := []chart{s.curveChart(f, along, learnt)}
	for _, m := range cumulativeMeasures {
		charts = append(charts, s.curveChart(figure.New(along.name, m.label, halfWidth, 240), along, m))
	}
	return charts
}

func (s *section) curveChart(f *figure.Figure, along axis, m measure) chart {
	all := make([]series, len(s.featured))
	for i, c := range s.featured {
		all[i].style = s.styles[i]
		all[i].line, all[i].outline = trace(c.Runs, along, m)
	}
	drawSeries(f, all)
	f.Legend = s.legend(onlyPoints(all))
	return chart{m.name + "-by-" + along.name, m.title, m.caption, f}
}

// series is a line, and the outline of its band.
type series struct {
	style         figure.Style
	line, outline []figure.XY
}

// drawSeries puts the first on top, and all lines over all bands.
func drawSeries(f *figure.Figure, all []series) {
	for _, s := range slices.Backward(all) {
		f.Band(s.outline, s.style)
	}
	for _, s := range slices.Backward(all) {
		f.Curve(s.line, s.style)
	}
	if f.PadY(); onlyPoints(all) {
		f.SpanX(0, 0)
		f.PadX()
	}
}

// onlyPoints holds where each job was evaluated once.
func onlyPoints(all []series) bool {
	return !slices.ContainsFunc(all, func(s series) bool { return len(s.line) > 1 })
}

// trace follows runs over the stretch that all the finished ones cover. It
// returns the line, and the outline of the band.
func trace(runs []rank.Run, along axis, m measure) (line, outline []figure.XY) {
	var curves [][]rank.Point
	for _, run := range runs {
		if curve := m.curve(run); len(curve) > 0 {
			curves = append(curves, curve)
		}
	}
	places := rank.SharedPlaces(curves, along.of)
	outline = make([]figure.XY, 2*len(places))
	seeds := make([]float64, len(curves))
	for k, x := range places {
		for i, curve := range curves {
			seeds[i] = rank.Interpolate(curve, along.of, m.of, x)
		}
		low, middle, high := m.band(seeds)
		line = append(line, figure.XY{X: x, Y: middle})
		outline[k], outline[len(outline)-1-k] = figure.XY{X: x, Y: low}, figure.XY{X: x, Y: high}
	}
	return line, outline
}

// spaced picks at most so many items, evenly from first to last.
func spaced[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	picked := make([]T, most)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/(most-1)]
	}
	return picked
}
