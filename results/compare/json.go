package compare

import (
	"encoding/json"
	"io"

	"rlsweep/param"
	"rlsweep/results/rank"
)

type number = rank.Nullable

type comparisonJSON struct {
	rank.ScoringJSON
	Aggregates   []aggregateJSON   `json:"aggregates"`
	Improvements []improvementJSON `json:"improvements"`
	Environments []taskJSON        `json:"environments"`
	Warnings     []string          `json:"warnings"`
	Profiles     []seriesJSON      `json:"profiles"`
	Curves       []seriesJSON      `json:"curves"`
}

type aggregateJSON struct {
	Label      string `json:"label"`
	IQM        number `json:"iqm"`
	Low        number `json:"low"`
	High       number `json:"high"`
	Mean       number `json:"mean"`
	MeanLow    number `json:"mean_low"`
	MeanHigh   number `json:"mean_high"`
	Median     number `json:"median"`
	MedianLow  number `json:"median_low"`
	MedianHigh number `json:"median_high"`
	Gap        number `json:"optimality_gap"`
	GapLow     number `json:"optimality_gap_low"`
	GapHigh    number `json:"optimality_gap_high"`
}

type improvementJSON struct {
	Label       string `json:"label"`
	Over        string `json:"over"`
	Probability number `json:"probability"`
	Low         number `json:"low"`
	High        number `json:"high"`
}

type taskJSON struct {
	Name       string     `json:"name"`
	Env        string     `json:"env"`
	Low        number     `json:"low"`
	High       number     `json:"high"`
	Source     string     `json:"range_source"`
	Aggregated bool       `json:"aggregated"`
	Cells      []cellJSON `json:"labels"`
}

type cellJSON struct {
	Label          string         `json:"label"`
	ID             string         `json:"config_id"`
	Choice         Choice         `json:"choice"`
	Among          int            `json:"configs"`
	Superseded     bool           `json:"superseded"`
	Score          number         `json:"score"`
	Low            number         `json:"low"`
	High           number         `json:"high"`
	Diverged       int            `json:"diverged"`
	Failed         int            `json:"failed"`
	Baseline       bool           `json:"baseline"`
	Difference     number         `json:"difference"`
	DifferenceLow  number         `json:"difference_low"`
	DifferenceHigh number         `json:"difference_high"`
	P              number         `json:"p"`
	SharedSeeds    int            `json:"shared_seeds"`
	Missing        []int64        `json:"missing_seeds"`
	Params         param.Object   `json:"params"`
	Jobs           []rank.RunJSON `json:"jobs"`
}

type seriesJSON struct {
	Label string   `json:"label"`
	X     []number `json:"x"`
	Y     []number `json:"y"`
	Low   []number `json:"low"`
	High  []number `json:"high"`
}

// WriteJSON gives the form that docs/compare.md promises.
func (c *Comparison) WriteJSON(w io.Writer) error {
	out := comparisonJSON{ScoringJSON: c.Ranking.ScoringJSON(), Improvements: []improvementJSON{}, Warnings: append([]string{}, c.Warnings...), Curves: []seriesJSON{}}
	for _, a := range c.Aggregates {
		j := aggregateJSON{Label: a.Label}
		j.IQM, j.Low, j.High = a.IQM.numbers()
		j.Mean, j.MeanLow, j.MeanHigh = a.Mean.numbers()
		j.Median, j.MedianLow, j.MedianHigh = a.Median.numbers()
		j.Gap, j.GapLow, j.GapHigh = a.Gap.numbers()
		out.Aggregates, out.Profiles = append(out.Aggregates, j), append(out.Profiles, series(a.Label, a.Profile))
		if a.Curve != nil {
			out.Curves = append(out.Curves, series(a.Label, a.Curve))
		}
	}
	for _, i := range c.Improvements {
		j := improvementJSON{Label: i.Label, Over: i.Over}
		j.Probability, j.Low, j.High = i.numbers()
		out.Improvements = append(out.Improvements, j)
	}
	for _, t := range c.Tasks {
		j := taskJSON{t.Name, t.Env, number(t.Range.Low), number(t.Range.High), t.Range.Source, len(t.Cells) == len(c.Labels), nil}
		for _, label := range c.Labels {
			if cell := t.Cells[label]; cell != nil {
				j.Cells = append(j.Cells, cell.toJSON())
			}
		}
		out.Environments = append(out.Environments, j)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(out)
}

func (e Estimate) numbers() (value, low, high number) {
	return number(e.Value), number(e.Low), number(e.High)
}

func (c *Cell) toJSON() cellJSON {
	j := cellJSON{
		Label: c.Label, ID: c.Config.ID, Choice: c.Choice, Among: c.Among, Superseded: len(c.Config.SupersededBy) > 0,
		Missing: append([]int64{}, c.Missing...), Params: c.Config.Params, Baseline: c.Baseline, P: number(c.P), SharedSeeds: c.SharedSeeds,
	}
	j.Diverged, j.Failed, _ = rank.Count(c.Runs)
	j.Difference, j.DifferenceLow, j.DifferenceHigh = c.Interval()
	j.Score, j.Low, j.High = c.estimate().numbers()
	for _, run := range c.Runs {
		j.Jobs = append(j.Jobs, run.JSON())
	}
	return j
}

func series(label string, points []Point) seriesJSON {
	s := seriesJSON{Label: label}
	for _, p := range points {
		value, low, high := p.numbers()
		s.X, s.Y, s.Low, s.High = append(s.X, number(p.X)), append(s.Y, value), append(s.Low, low), append(s.High, high)
	}
	return s
}
