package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"rlsweep/results/internal/figure"
	"rlsweep/results/rank"
)

func (s *section) effectChart(f factor) chart {
	const barReach, spread, goldenRatio = 0.32, 0.44, 0.618034
	key := f.title()
	drawing := figure.New(f.axisLabel(), "score", thirdWidth, 200)
	drawing.CategoriesX(f.names())
	places := map[*rank.Config]figure.XY{}
	for x, l := range f.levels {
		for i, c := range l.configs {
			// Dots stand side by side in a pattern that never repeats, the first in the middle.
			_, offset := math.Modf(0.5 + float64(i)*goldenRatio)
			places[c] = figure.XY{X: float64(x) + spread*(offset-0.5), Y: c.Score}
		}
	}
	s.dots(drawing, places)
	for x, l := range f.levels {
		mean := stat.Mean(scores(l.configs), nil)
		drawing.Line([]figure.XY{{X: float64(x) - barReach, Y: mean}, {X: float64(x) + barReach, Y: mean}}, figure.Ink, 1.5)
	}
	drawing.PadY()
	drawing.Legend = s.legend(true)
	caption := ""
	if len(places) > len(f.levels) { // with a config to each level, it would explain everything
		caption = fmt.Sprintf("explains %.0f%% of the variance", 100*f.explained)
	}
	return chart{"effect-" + f.fileName(), key, caption, drawing}
}

// dots draws the configs that have a place, the featured ones on top and in their colours.
func (s *section) dots(drawing *figure.Figure, places map[*rank.Config]figure.XY) {
	const mostGrey, crowd = 1000, 100
	var grey []figure.XY
	for _, c := range s.others() {
		if place, ok := places[c]; ok {
			grey = append(grey, place)
		}
	}
	radius := 2.6
	if len(grey) > crowd {
		radius = 1.5
	}
	drawing.Dots(spaced(grey, mostGrey), figure.Fade(figure.Muted, 0.55), radius)
	for i, c := range slices.Backward(s.featured) {
		if place, ok := places[c]; ok {
			drawing.Mark(place, s.styles[i])
		}
	}
}

// heatCharts maps the pairs among the most telling factors.
func (s *section) heatCharts(all []factor) []chart {
	const mostFactors, mostCharts = 6, 6
	var charts []chart
	for j := range min(len(all), mostFactors) {
		for i := range j {
			if heat, ok := s.heatChart(all[i], all[j]); ok && len(charts) < mostCharts {
				charts = append(charts, heat)
			}
		}
	}
	return charts
}

// heatChart is not ok if the two factors were never varied apart from each other.
func (s *section) heatChart(across, up factor) (chart, bool) {
	cells := crossed(across, up)
	if len(cells) <= max(len(across.levels), len(up.levels)) {
		return chart{}, false
	}
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, c := range cells {
		lowest, highest = min(lowest, s.group.Rule.Merit(c.score)), max(highest, s.group.Rule.Merit(c.score))
	}
	acrossKey, upKey := across.title(), up.title()
	drawing := figure.New(across.axisLabel(), up.axisLabel(), thirdWidth, 200)
	drawing.CategoriesX(across.names())
	drawing.CategoriesY(up.names())
	format := s.group.ScoreFormat(3)
	for _, c := range cells {
		drawing.Cell(c.at, share(s.group.Rule.Merit(c.score), lowest, highest), format(c.score))
	}
	return chart{"heat-" + across.fileName() + "-" + up.fileName(), acrossKey + " × " + upKey, "", drawing}, true
}

type cell struct {
	at    figure.XY
	score float64
}

// crossed gives the mean score at each pair of levels that has configs.
func crossed(across, up factor) []cell {
	heights := map[*rank.Config]int{}
	for y, l := range up.levels {
		for _, c := range l.configs {
			heights[c] = y
		}
	}
	var cells []cell
	for x, l := range across.levels {
		column := make([][]float64, len(up.levels))
		for _, c := range l.configs {
			if y, ok := heights[c]; ok {
				column[y] = append(column[y], c.Score)
			}
		}
		for y, found := range column {
			if len(found) > 0 {
				cells = append(cells, cell{figure.XY{X: float64(x), Y: float64(y)}, stat.Mean(found, nil)})
			}
		}
	}
	return cells
}

// share says how far value lies from low towards high, from 0 to 1.
func share(value, low, high float64) float64 {
	if !(high > low) {
		return 0.5
	}
	return min(1, max(0, (value-low)/(high-low)))
}
