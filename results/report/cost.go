package report

import (
	"cmp"
	"slices"

	"rlsweep/results/internal/figure"
	"rlsweep/results/rank"
)

func (s *section) costChart() chart {
	const wideRange = 10
	byCost := slices.SortedStableFunc(slices.Values(s.finished), func(a, b *rank.Config) int { return cmp.Compare(a.Seconds, b.Seconds) })
	cheapest, dearest := byCost[0].Seconds, byCost[len(byCost)-1].Seconds
	drawing := figure.New("CPU seconds per job", "score", fullWidth, 240)
	if cheapest > 0 && dearest > wideRange*cheapest {
		drawing.LogX()
	}
	places := map[*rank.Config]figure.XY{}
	front := []figure.XY{{X: cheapest, Y: byCost[0].Score}}
	for _, c := range byCost {
		places[c] = figure.XY{X: c.Seconds, Y: c.Score}
		if best := front[len(front)-1].Y; s.group.Rule.Merit(c.Score) > s.group.Rule.Merit(best) {
			front = append(front, figure.XY{X: c.Seconds, Y: best}, places[c])
		}
	}
	drawing.Line(append(front, figure.XY{X: dearest, Y: front[len(front)-1].Y}), figure.Muted, 0.9)
	s.dots(drawing, places)
	drawing.PadX()
	drawing.PadY()
	drawing.Legend = s.legend(true)
	return chart{"cost", "Score against cost", "Mean CPU time of a job, its programs and evaluations included. The line is the best score to be had for the time.", drawing}
}
