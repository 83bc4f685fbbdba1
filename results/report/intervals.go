package report

import (
	"slices"
	"unicode/utf8"

	"rlsweep/results/compare"
	"rlsweep/results/internal/figure"
	"rlsweep/results/rank"
)

// intervals draws a row for each estimate, from the top down.
func intervals(xLabel string, names []string, estimates []compare.Estimate, styles []figure.Style, width float64) *figure.Figure {
	const rowHeight, axisHeight = 20, 70
	f := figure.New(xLabel, "", width, float64(axisHeight+rowHeight*len(names)))
	names = slices.Clone(names)
	slices.Reverse(names)
	f.Rows(names)
	for i, e := range estimates {
		y := float64(len(names) - 1 - i)
		if e.HasInterval() {
			f.Line([]figure.XY{{X: e.Low, Y: y}, {X: e.High, Y: y}}, figure.Fade(styles[i].Color(), 0.55), 2.5)
		}
		f.Mark(figure.XY{X: e.Value, Y: y}, styles[i])
	}
	return f
}

// aggregateChart names its rows in a legend if their labels would leave no room for the panels.
func (c *comparison) aggregateChart() chart {
	const longest = 14
	names, styles := make([]string, len(c.Labels)), make([]figure.Style, len(c.Labels))
	long := slices.ContainsFunc(c.Labels, func(label string) bool { return utf8.RuneCountInString(label) > longest })
	for i, label := range c.Labels {
		if styles[i] = c.style(label); !long {
			names[i] = rank.Printable(label)
		}
	}
	var panels []*figure.Figure
	for i, statistic := range compare.Statistics {
		var estimates []compare.Estimate
		for _, a := range c.Aggregates {
			estimates = append(estimates, a.Estimates()[i])
		}
		panel := intervals("normalised score", names, estimates, styles, thirdWidth)
		panel.SpanX(0, 1)
		panel.PadX()
		panel.Title, panels = statistic, append(panels, panel)
	}
	f := figure.Panels(panels, fullWidth, panels[0].Height())
	if long {
		f.Legend = c.legend(true)
	}
	return chart{"aggregates", "Aggregates", "With 95% intervals. A smaller gap is better.", f}
}

// improvementChart has every pair of a few labels, and else the best label against each other.
func (c *comparison) improvementChart() []chart {
	const few, longest = 5, 15
	var names []string
	var estimates []compare.Estimate
	var styles []figure.Style
	for _, i := range c.Improvements {
		if i.Ahead && (len(c.Labels) <= few || i.Label == c.Labels[0]) {
			names = append(names, rank.Printable(figure.Shorten(i.Label, longest)+" > "+figure.Shorten(i.Over, longest)))
			estimates, styles = append(estimates, i.Estimate), append(styles, c.style(i.Label))
		}
	}
	if names == nil {
		return nil
	}
	f := intervals("probability of improvement", names, estimates, styles, thirdWidth)
	f.Line([]figure.XY{{X: 0.5, Y: -0.5}, {X: 0.5, Y: float64(len(names)) - 0.5}}, figure.Muted, 0.6)
	f.SpanX(0.4, 1)
	f.PadX()
	f.Title = c.scope()
	return []chart{{"improvement", "Probability of improvement", "With 95% intervals.", f}}
}
