package rank

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/results/score"
)

// Gain is a pick's paired difference from its search's baseline, on the seeds that are fresh for both.
func (c *Config) Gain() Contrast {
	if !c.picked() || c.Pick.Baseline == nil {
		return Contrasted(nil, nil)
	}
	gain := Contrasted(c.freshRuns(), c.Pick.Baseline.freshRuns())
	if c == c.Pick.Baseline && gain.SharedSeeds > 0 {
		gain.DifferenceMargin = 0
	}
	return gain
}

func (c *Config) freshRuns() []Run {
	if c.allFresh {
		return c.Runs
	} else if c.Confirmed != nil {
		return c.Confirmed.Runs
	}
	return nil
}

func (g *Group) gainNote(c *Config) string {
	gain, format := c.Gain(), g.ScoreFormat(tableDigits)
	switch {
	case gain.SharedSeeds == 0:
		return ""
	case c == c.Pick.Baseline:
		return " It is the baseline itself, so the search gained nothing."
	}
	note := fmt.Sprintf(" On those seeds its gain over the baseline, config %s, is %s", c.Pick.Baseline.ID, format(gain.Difference))
	if known(gain.DifferenceMargin) {
		note += fmt.Sprintf(" (95%% interval %s to %s)", format(gain.Difference-gain.DifferenceMargin), format(gain.Difference+gain.DifferenceMargin))
	}
	return note + "."
}

func (g *Group) scoresBy(rule score.Rule) bool {
	return rule.String() == g.Rule.String() && rule.Minimize == g.Rule.Minimize
}

// reviewPicks hands on a pick that jobs which ran after its search show to be worse than another config in its space.
// The search does the same when it is run again, and only then for a pick that was judged over several tasks.
func (g *Group) reviewPicks() {
	for _, c := range g.Picks() {
		if !c.Pick.Ended || len(c.Pick.Tasks) > 1 || c.allFresh || !g.scoresBy(c.Pick.Rule()) {
			continue
		}
		rivals := slices.DeleteFunc(slices.Clone(g.Configs), func(other *Config) bool {
			return other != c && (other.Pick != nil || other.allFresh || other.superseded() || !c.reaches(other))
		})
		field := make([]score.Rival, len(rivals))
		for i, rival := range rivals {
			field[i].Lost = rival.Lost
			for _, run := range rival.Runs {
				field[i].Seeds, field[i].Scores = append(field[i].Seeds, run.Seed), append(field[i].Scores, g.Rule.Merit(run.Score))
			}
		}
		if best := rivals[score.Unbeaten(slices.Index(rivals, c), field)]; best != c {
			c.Pick.outdated = c
			best.Pick, c.Pick = c.Pick, nil
		}
	}
}

// reaches reports whether another config lies in the space of the search that c is the pick of.
func (c *Config) reaches(other *Config) bool {
	for _, key := range c.keysApartFrom(other) {
		if reach, searched := c.Pick.Arm.Reach[key]; searched {
			if value, _ := other.Params.Get(key); !within(reach, value) {
				return false
			}
		} else if other.Given == nil || slices.Contains(c.Given, key) || slices.Contains(other.Given, key) { // else it follows another
			return false
		}
	}
	return c.Pick.Arm.Reach != nil
}

func within(reach results.Reach, value param.Member) bool {
	x, isNumber := value.Number()
	if reach.Values == nil {
		return isNumber && reach.Low <= x && x <= reach.High
	}
	return slices.ContainsFunc(reach.Values, func(text string) bool {
		y, err := strconv.ParseFloat(text, 64)
		return strings.EqualFold(text, value.Text()) || isNumber && err == nil && x == y
	})
}
