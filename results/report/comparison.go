package report

import (
	"context"
	"errors"
	"slices"
	"strings"

	"rlsweep/results"
	"rlsweep/results/compare"
	"rlsweep/results/internal/figure"
	"rlsweep/results/rank"
	"rlsweep/results/words"
)

// mostPanels limits the environments of one figure.
const mostPanels = 64

// comparison is the part of a report that sets labels side by side over environments.
type comparison struct {
	*compare.Comparison
	Wide, Narrow []chart
	styled       []string // the ranking's labels, and then those that a folder's name tells apart
}

// Compare adds the comparison, if there are several tasks or any ranges. Only with ranges is it an error
// that none can be made. alike is the report's ranking, with all its groups scored in one way.
func (r *Report) Compare(ctx context.Context, alike *rank.Ranking, ranges []string) error {
	arenas := map[string]bool{}
	for _, g := range r.ranking.Groups {
		arenas[g.Leader().Arena()] = true
	}
	if len(ranges) == 0 && (len(arenas) == 1 || len(arenas) > mostPanels) {
		return nil
	}
	c, err := compare.New(ctx, alike, ranges)
	if err == nil {
		r.comparison = drawComparison(c)
	} else if len(ranges) == 0 && errors.Is(err, results.ErrRequest) {
		r.notCompared, err = err, nil
	}
	return err
}

func drawComparison(c *compare.Comparison) *comparison {
	drawn := &comparison{Comparison: c, styled: slices.Clone(c.Ranking.Labels)}
	for _, label := range slices.Sorted(slices.Values(c.Labels)) {
		if !slices.Contains(drawn.styled, label) {
			drawn.styled = append(drawn.styled, label)
		}
	}
	drawn.Wide = append(drawn.differencePanels(), drawn.curvePanels(), drawn.aggregateChart())
	drawn.Narrow = slices.Concat(drawn.aggregateCurveChart(), []chart{drawn.profileChart()}, drawn.improvementChart())
	return drawn
}

// ComparisonFigures hands each of a comparison's figures to save. Those with panels are so many columns wide, and the others one.
func ComparisonFigures(c *compare.Comparison, format string, columns int, save Save) error {
	drawn := drawComparison(c)
	var single []chart
	for _, t := range c.Tasks {
		single = append(single, chart{name: "curve-" + strings.ReplaceAll(t.Name, ", ", "-"), figure: drawn.curvePanel(t)})
	}
	if err := saveCharts(single, "", format, 1, save); err != nil {
		return err
	}
	return drawn.save(format, columns, save)
}

func (c *comparison) save(format string, columns int, save Save) error {
	if err := saveCharts(c.Wide, "", format, columns, save); err != nil {
		return err
	}
	return saveCharts(c.Narrow, "", format, 1, save)
}

func (c *comparison) style(label string) figure.Style { return styleOf(label, c.styled) }

func (c *comparison) legend(markers bool) (keys []figure.Key) {
	for _, label := range c.Labels {
		keys = append(keys, figure.Key{Text: rank.Printable(label), Style: c.style(label), Marker: markers})
	}
	return keys
}

func (c *comparison) Legend() []legendKey { return pageLegend(c.legend(false)) }

// Flaws are the warnings that the head of the page does not have.
func (c *comparison) Flaws() []string { return c.Warnings[len(c.Ranking.Notes()):] }

// scope titles a figure of aggregates.
func (c *comparison) scope() string {
	const fitsAColumn = 50
	var names []string
	for _, t := range c.Shared {
		names = append(names, t.Name)
	}
	if all := strings.Join(names, ", "); len(names) == 1 || len(all) <= fitsAColumn {
		return all
	}
	return words.Counted(len(c.Shared), "environment")
}

func (c *comparison) curvePanel(t *compare.Task) *figure.Figure {
	learnt := learning(c.Rule())
	f := figure.New(bySteps.name, learnt.label, thirdWidth, 220)
	var all []series
	for _, label := range c.Labels {
		if cell := t.Cells[label]; cell != nil {
			line, outline := trace(cell.Runs, bySteps, learnt)
			all = append(all, series{c.style(label), line, outline})
		}
	}
	drawSeries(f, all)
	f.SpanX(0, 0)
	f.Title, f.Legend = t.Name, c.legend(onlyPoints(all))
	return f
}

func (c *comparison) curvePanels() chart {
	var panels []*figure.Figure
	legend := c.legend(true)
	for _, t := range c.Tasks[:min(mostPanels, len(c.Tasks))] {
		panel := c.curvePanel(t)
		if panels = append(panels, panel); !panel.Legend[0].Marker {
			legend = panel.Legend
		}
	}
	f, learnt := figure.Panels(panels, fullWidth, 190), learning(c.Rule())
	f.Legend = legend
	return chart{"curves", learnt.title, learnt.caption, f}
}

func (c *comparison) bands(xLabel, yLabel string, of func(compare.Aggregate) []compare.Point) *figure.Figure {
	f := figure.New(xLabel, yLabel, thirdWidth, 220)
	var all []series
	for _, a := range c.Aggregates {
		s := series{style: c.style(a.Label)}
		for _, p := range of(a) {
			if s.line = append(s.line, figure.XY{X: p.X, Y: p.Value}); p.HasInterval() {
				s.outline = slices.Concat([]figure.XY{{X: p.X, Y: p.Low}}, s.outline, []figure.XY{{X: p.X, Y: p.High}})
			}
		}
		all = append(all, s)
	}
	drawSeries(f, all)
	f.Title, f.Legend = c.scope(), c.legend(false)
	return f
}

func (c *comparison) profileChart() chart {
	f := c.bands("normalised score", "share of jobs above it", func(a compare.Aggregate) []compare.Point { return a.Profile })
	return chart{"profile", "Performance profile", "With 95% bands.", f}
}

func (c *comparison) aggregateCurveChart() []chart {
	if !slices.ContainsFunc(c.Aggregates, func(a compare.Aggregate) bool { return a.Curve != nil }) {
		return nil
	}
	f := c.bands(bySteps.name, "normalised IQM", func(a compare.Aggregate) []compare.Point { return a.Curve })
	f.SpanX(0, 0)
	return []chart{{"aggregate-curve", "Aggregate curve", "With 95% bands.", f}}
}
