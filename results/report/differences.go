package report

import (
	"math"
	"slices"

	"rlsweep/results/compare"
	"rlsweep/results/internal/figure"
	"rlsweep/results/rank"
)

const (
	mostDifferences   = 40
	longestRowName    = 44
	differenceCaption = "The mean over shared seeds, with 95% intervals."
)

// differences draws estimates about an upright line at zero.
func differences(names []string, estimates []compare.Estimate, styles []figure.Style, width float64) *figure.Figure {
	for i, name := range names {
		names[i] = figure.Shorten(rank.Printable(name), longestRowName)
	}
	f := intervals("difference from the baseline", names, estimates, styles, width)
	f.Line([]figure.XY{{X: 0, Y: -0.5}, {X: 0, Y: float64(len(names)) - 0.5}}, figure.Muted, 0.6)
	f.PadX()
	return f
}

func (s *section) differenceChart(labels []string) []chart {
	var names []string
	var estimates []compare.Estimate
	var styles []figure.Style
	for _, c := range s.group.Configs {
		if s.group.Baselined && c.SharedSeeds > 0 && len(names) < mostDifferences {
			names, styles = append(names, s.group.Describe(c)), append(styles, styleOf(c.Label, labels))
			estimates = append(estimates, compare.Estimate{Value: c.Difference, Low: c.Difference - c.DifferenceMargin, High: c.Difference + c.DifferenceMargin})
		}
	}
	if names == nil {
		return nil
	}
	return []chart{{"differences", "Differences from the baseline.", differenceCaption, differences(names, estimates, styles, fullWidth)}}
}

// differencePanels has a panel for each environment, with the same rows in all.
func (c *comparison) differencePanels() []chart {
	compared := func(t *compare.Task, label string) bool {
		return t.Cells[label] != nil && t.Cells[label].SharedSeeds > 0
	}
	labels := slices.DeleteFunc(slices.Sorted(slices.Values(c.Labels)), func(label string) bool {
		return !slices.ContainsFunc(c.Tasks, func(t *compare.Task) bool { return compared(t, label) })
	})
	if len(labels) == 0 {
		return nil
	}
	var panels []*figure.Figure
	for _, t := range c.Tasks[:min(mostPanels, len(c.Tasks))] {
		var estimates []compare.Estimate
		var styles []figure.Style
		for _, label := range labels {
			estimate := compare.Estimate{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
			if compared(t, label) {
				estimate = t.Cells[label].Change()
			}
			estimates, styles = append(estimates, estimate), append(styles, c.style(label))
		}
		panel := differences(slices.Clone(labels), estimates, styles, thirdWidth)
		panel.Title, panels = t.Name, append(panels, panel)
	}
	return []chart{{"differences", "Differences from the baseline", differenceCaption, figure.Panels(panels, fullWidth, panels[0].Height())}}
}
