// Package report turns a ranking into one HTML page, and into figures for papers.
//
// Each group of the ranking becomes a section, which picks a few configs to draw in colour, and
// makes its charts with package figure: one file here for each kind. A chart is drawn once, and then
// set in the page (page.go) or saved as a file (files.go). A new figure is a function that returns
// a chart, a field of the section, and a line in page.html.
package report

import (
	"fmt"
	"slices"

	"rlsweep/results/internal/figure"
	"rlsweep/results/rank"
)

// Figures' widths in points, so that their text has one size across the page.
const (
	fullWidth  = 780
	halfWidth  = 384
	thirdWidth = 252
)

// mostCharted limits how many groups get figures. All get their table.
const mostCharted = 20

// Report is a ranking with its figures.
type Report struct {
	name, version string
	ranking       *rank.Ranking
	sections      []*section
	comparison    *comparison
	notCompared   error // why there is none, though there are several environments
}

// section is one group's part of the report.
type section struct {
	group    *rank.Group
	finished []*rank.Config // those with a seed that did not diverge or fail
	featured []*rank.Config // those drawn in colour
	styles   []figure.Style // of those

	Differences, EpisodeCurves, StepCurves, Effects, HeatMaps, Cost []chart
	Search                                                          *searchPart
}

type chart struct {
	name, Title, Caption string
	figure               *figure.Figure
}

// New draws the report on the run folder of this name. The ranking's runs must have their curves.
func New(name, programVersion string, r *rank.Ranking) *Report {
	report := &Report{name: name, version: programVersion, ranking: r}
	for i, g := range r.Groups {
		s := &section{group: g}
		s.finished = slices.DeleteFunc(slices.Clone(g.Configs), func(c *rank.Config) bool { return c.AllLost() })
		if i < mostCharted && len(s.finished) > 0 {
			s.draw(r.Labels)
		}
		report.sections = append(report.sections, s)
	}
	return report
}

func (s *section) draw(labels []string) {
	s.featured, s.Search = feature(s.finished), drawSearch(s.group, labels)
	s.styles = styles(s.featured, labels)
	s.EpisodeCurves, s.StepCurves = s.curveCharts(byEpisodes), s.curveCharts(bySteps)
	s.Differences = s.differenceChart(labels)
	var varied []factor
	if !s.group.Ablated() { // whose differences say it all
		varied = factors(s.group.Varying, s.group.Configs)
	}
	for _, f := range varied {
		s.Effects = append(s.Effects, s.effectChart(f))
	}
	s.HeatMaps = s.heatCharts(varied)
	if len(s.finished) > 1 {
		s.Cost = []chart{s.costChart()}
	}
}

// feature picks the best config of each label, and then the best of the rest up to a handful.
func feature(configs []*rank.Config) []*rank.Config {
	const handful, most = 5, 8
	var picked []*rank.Config
	for _, c := range configs {
		if len(picked) < most && !slices.ContainsFunc(picked, func(p *rank.Config) bool { return p.Label == c.Label }) {
			picked = append(picked, c)
		}
	}
	for _, c := range configs {
		if len(picked) < handful && !slices.Contains(picked, c) {
			picked = append(picked, c)
		}
	}
	slices.SortFunc(picked, func(a, b *rank.Config) int { return a.Rank - b.Rank })
	return picked
}

// styleOf goes by a label's place among all labels, so that it is the same in every figure.
func styleOf(label string, labels []string) figure.Style {
	return figure.Style(slices.Index(labels, label))
}

// styles gives the best config of a label that label's style, and the others styles that no label has.
func styles(configs []*rank.Config, labels []string) (picked []figure.Style) {
	spare := figure.Style(len(labels))
	for _, c := range configs {
		style := styleOf(c.Label, labels)
		if slices.Contains(picked, style) {
			style, spare = spare, spare+1
		}
		picked = append(picked, style)
	}
	return picked
}

func (s *section) others() []*rank.Config {
	return slices.DeleteFunc(slices.Clone(s.finished), func(c *rank.Config) bool { return slices.Contains(s.featured, c) })
}

func (s *section) legend(markers bool) []figure.Key {
	keys := make([]figure.Key, len(s.featured))
	for i, c := range s.featured {
		keys[i] = figure.Key{Text: fmt.Sprintf("%d. %s", c.Rank, s.group.Describe(c)), Style: s.styles[i], Marker: markers}
	}
	return keys
}
