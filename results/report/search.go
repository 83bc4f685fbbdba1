package report

import (
	"math"
	"slices"

	"rlsweep/results"
	"rlsweep/results/internal/figure"
	"rlsweep/results/rank"
)

// searchPart is a section's account of the searches that its configs lead.
type searchPart struct {
	Progress []chart
	Models   []modelPart
}

// modelPart is what one search's model makes of its keys.
type modelPart struct {
	Title, Unit string
	Edges       []string
	Effects     []chart
}

func (p *searchPart) charts() []chart {
	if p == nil {
		return nil
	}
	all := slices.Clone(p.Progress)
	for _, m := range p.Models {
		all = append(all, m.Effects...)
	}
	return all
}

// drawSearch returns nil if no config of the group leads a search.
func drawSearch(g *rank.Group, labels []string) *searchPart {
	picks := g.Picks()
	if len(picks) == 0 {
		return nil
	}
	part := &searchPart{}
	for _, c := range picks {
		suffix, style := "", styleOf(c.Label, labels)
		if c.Pick.Arm.Name != "" {
			suffix = "-" + c.Pick.Arm.Name
		}
		part.Progress = append(part.Progress, progressChart(c, g, suffix, style))
		m := modelPart{Title: c.Pick.Title(), Unit: "score", Edges: c.Pick.Edges()}
		if len(c.Pick.Tasks) > 1 {
			m.Unit = "standard score over the tasks"
		}
		for _, e := range c.Pick.Arm.Effects {
			if len(e.Values) > 0 {
				m.Effects = append(m.Effects, chart{name: "model-" + e.Key + suffix, Title: e.Key, figure: modelFigure(e, c.Pick.Arm.Effects, style)})
			}
		}
		if len(m.Effects) > 0 {
			part.Models = append(part.Models, m)
		}
	}
	return part
}

func progressChart(c *rank.Config, g *rank.Group, suffix string, style figure.Style) chart {
	drawing, arm := figure.New("jobs spent", "score of the pick so far", thirdWidth, 200), c.Pick.Arm
	var steps []figure.XY
	for _, standing := range arm.Progress {
		at := figure.XY{X: float64(standing.Jobs), Y: standing.Scores[c.Pick.Task]}
		if len(steps) > 0 {
			steps = append(steps, figure.XY{X: at.X, Y: steps[len(steps)-1].Y})
		}
		steps = append(steps, at)
	}
	spent := float64(arm.Spent)
	if len(steps) > 0 {
		drawing.Curve(append(steps, figure.XY{X: spent, Y: steps[len(steps)-1].Y}), style)
	}
	caption := "The best score against the budget spent, on the tuning seeds."
	if fresh := c.Confirmed; fresh != nil && g.Rule.String() == c.Pick.Rule().String() {
		interval(drawing, figure.XY{X: spent, Y: fresh.Score}, fresh.Margin)
		caption += " The dot is the confirmed score."
	}
	drawing.PadX()
	drawing.PadY()
	return chart{name: "search-progress" + suffix, Title: c.Pick.Title() + ".", Caption: caption, figure: drawing}
}

func interval(drawing *figure.Figure, at figure.XY, margin float64) {
	if !math.IsNaN(margin) {
		drawing.Line([]figure.XY{{X: at.X, Y: at.Y - margin}, {X: at.X, Y: at.Y + margin}}, figure.Ink, 1.2)
	}
	drawing.Dots([]figure.XY{at}, figure.Ink, 3)
}

// modelFigure draws one key's effect, on a scale that all the keys share.
func modelFigure(e results.Effect, all []results.Effect, style figure.Style) *figure.Figure {
	const crowded = 6
	drawing := figure.New(e.Key, "effect", thirdWidth, 200)
	var names []string
	var means, highs, lows []figure.XY
	for i, v := range e.Values {
		x := float64(i)
		means, highs, lows = append(means, figure.XY{X: x, Y: v.Mean}), append(highs, figure.XY{X: x, Y: v.Mean + v.Margin}), append(lows, figure.XY{X: x, Y: v.Mean - v.Margin})
		if names = append(names, v.Text); !e.Unordered && len(e.Values) > crowded && i%2 == 1 {
			names[i] = ""
		}
	}
	drawing.CategoriesX(names)
	low, high := extent(all)
	if drawing.SpanY(low, high); e.Pick >= 0 {
		x := placeAmong(e.Values, e.Pick)
		drawing.Line([]figure.XY{{X: x, Y: low}, {X: x, Y: high}}, figure.Muted, 1.2)
	}
	if e.Unordered {
		for i, v := range e.Values {
			interval(drawing, means[i], v.Margin)
		}
	} else {
		slices.Reverse(lows)
		drawing.Band(append(highs, lows...), style)
		drawing.Curve(means, style)
	}
	drawing.PadY()
	return drawing
}

func extent(effects []results.Effect) (low, high float64) {
	for _, e := range effects {
		for _, v := range e.Values {
			low, high = min(low, v.Mean-v.Margin), max(high, v.Mean+v.Margin)
		}
	}
	return low, high
}

// placeAmong turns a coordinate into a place on an axis that has the values at 0, 1, 2 and so on.
func placeAmong(values []results.ValueEffect, at float64) float64 {
	for i := 1; i < len(values); i++ {
		if before, after := values[i-1].At, values[i].At; at <= after {
			return float64(i-1) + max(0, at-before)/(after-before)
		}
	}
	return float64(len(values) - 1)
}
