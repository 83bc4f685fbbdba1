package rank

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/results/words"
)

// Searched is what a search adds to a config.
type Searched struct {
	Raced      bool    // a search or race gave it only as many seeds as it deserved
	fresh      []int64 // those on which a search confirmed it
	isBaseline bool    // of a search
	Pick       *Pick   // nil unless it leads a search
	allFresh   bool    // its only runs are on fresh seeds
	Confirmed  *Config // the same config on fresh seeds, whose runs are no part of its score; or nil
}

// Pick is the search that a config leads, on one of its tasks.
type Pick struct {
	*results.Search
	Arm      *results.SearchArm
	Task     int
	Baseline *Config // that its gain is over; nil if there is none

	outdated *Config // the pick that the search had made, if later results have overturned it
	config   string  // its id, if the arm's name does not tell it from another pick
}

// Rule is what the search scored by.
func (p *Pick) Rule() score.Rule { return RuleOf(p.Search) }

// RuleOf returns what a search scores by. One that does not say that it has yet to choose, and names no evaluations, scores training.
func RuleOf(search *results.Search) (rule score.Rule) {
	if _ = json.Unmarshal(search.Scoring, &rule); search.Open { // it is of our own writing
		return rule
	}
	return rule.Settled(false)
}

// noteSearches marks the picks, and sets their fresh seeds apart.
func (t *tally) noteSearches() {
	for _, c := range t.All {
		if len(c.fresh) > 0 {
			c.setApart(c.fresh)
		}
	}
	namesakes := map[[2]string][]*Config{}
	for _, account := range t.accounts {
		for _, terms := range account.Current {
			for i := 0; terms.Search != nil && i < len(terms.Search.Arms); i++ {
				for _, c := range t.markPicks(terms.Search, &terms.Search.Arms[i]) {
					at := [2]string{c.Pick.Arm.Name, c.Arena()}
					namesakes[at] = append(namesakes[at], c)
				}
			}
		}
	}
	for _, picks := range namesakes {
		for i := 0; i < len(picks) && len(picks) > 1; i++ {
			picks[i].Pick.config = picks[i].ID
		}
	}
}

func (t *tally) markPicks(search *results.Search, arm *results.SearchArm) (picks []*Config) {
	for task, id := range arm.Leader {
		c := t.configs[id]
		if c == nil || c.Pick != nil {
			continue
		}
		c.Pick, picks = &Pick{Search: search, Arm: arm, Task: task}, append(picks, c)
		if task < len(arm.Baseline) && t.configs[arm.Baseline[task]] != nil {
			c.Pick.Baseline = t.configs[arm.Baseline[task]]
			c.Pick.Baseline.isBaseline = true
		}
	}
	return picks
}

func (c *Config) setApart(fresh []int64) {
	isFresh := func(run Run) bool { return slices.Contains(fresh, run.Seed) }
	tuning := slices.DeleteFunc(slices.Clone(c.Runs), isFresh)
	if len(tuning) == 0 { // as when only the fresh seeds were asked for
		c.allFresh = len(c.Runs) > 0
		return
	}
	wasFresh := func(seed int64) bool { return slices.Contains(fresh, seed) }
	if len(tuning) < len(c.Runs) {
		confirmed := *c
		confirmed.Runs = slices.DeleteFunc(c.Runs, func(run Run) bool { return !isFresh(run) })
		confirmed.Planned = slices.DeleteFunc(slices.Clone(c.Planned), func(seed int64) bool { return !wasFresh(seed) })
		slices.SortFunc(confirmed.Runs, func(a, b Run) int { return cmp.Compare(a.Seed, b.Seed) })
		c.Confirmed = &confirmed
	}
	c.Runs, c.Planned = tuning, slices.DeleteFunc(c.Planned, wasFresh)
}

// WithFreshSeeds returns the config with the runs that confirm it among its own.
func (c *Config) WithFreshSeeds() *Config {
	if c.Confirmed == nil {
		return c
	}
	whole := *c
	whole.Runs, whole.Missing = slices.Concat(c.Runs, c.Confirmed.Runs), slices.Concat(c.Missing, c.Confirmed.Missing)
	slices.SortFunc(whole.Runs, func(a, b Run) int { return cmp.Compare(a.Seed, b.Seed) })
	return &whole
}

// Picks returns the configs that lead a search, which come first in the group.
func (g *Group) Picks() []*Config {
	return slices.DeleteFunc(slices.Clone(g.Configs), func(c *Config) bool { return !c.picked() })
}

func (c *Config) picked() bool { return c.Pick != nil && !c.superseded() }

// confirmedScore is NaN if there is none.
func (c *Config) confirmedScore() float64 {
	if c.Confirmed == nil {
		return math.NaN()
	}
	return c.Confirmed.Score
}

// standing is the score that orders a config: that on fresh seeds, for a pick that has one, and a contender's mean.
func (c *Config) standing() float64 {
	if c.picked() && c.Confirmed != nil {
		return c.Confirmed.Score
	} else if c.Favoured {
		return score.Mean(c.Scores)
	}
	return c.Score
}

func (p *Pick) mark() string {
	if p.Ended {
		return "pick"
	}
	return "pick so far"
}

// Title names the pick, as in "The pick for agent=dqn".
func (p *Pick) Title() string {
	title := "The " + p.mark()
	if p.Arm.Name != "" {
		title += " for " + Printable(p.Arm.Name)
	}
	if p.config != "" {
		title += " (config " + p.config + ")"
	}
	return title
}

// Edges warns of each key whose best value may lie outside the range that was searched.
func (p *Pick) Edges() (warnings []string) {
	for _, e := range p.Arm.Effects {
		if e.Edge != "" {
			warnings = append(warnings, fmt.Sprintf("%s lies at the edge of the range of %s, %s; if the key matters, widen the range.", p.Title(), Printable(e.Key), Printable(e.Edge)))
		}
	}
	return warnings
}

func (g *Group) searchWarnings() (warnings []string) {
	for _, c := range g.Picks() {
		p := c.Pick
		if p.outdated != nil {
			warnings = append(warnings, fmt.Sprintf("%s takes the place of config %s, which later results show to be worse. Run the search's grid again to confirm it.", p.Title(), p.outdated.ID))
			continue
		}
		if gain := c.Gain(); g.Rule.Merit(gain.Difference)+gain.DifferenceMargin < 0 {
			warnings = append(warnings, fmt.Sprintf("%s did worse on the fresh seeds than its baseline, config %s, by more than noise.", p.Title(), p.Baseline.ID))
		}
		if warnings = append(warnings, p.Edges()...); !p.Ended {
			warnings = append(warnings, fmt.Sprintf("%s may change: the search has judged %d of its %d jobs.", p.Title(), p.Arm.Spent, p.Arm.Budget))
		}
		if rule := p.Rule(); !p.Open && !g.scoresBy(rule) {
			warnings = append(warnings, fmt.Sprintf("%s comes first, though it was chosen by another score: %s.", p.Title(), Printable(rule.String())))
		}
		if p.Arm.Lost > 0 {
			warnings = append(warnings, fmt.Sprintf("%s was chosen with %s that failed or gave no score, each taken for the worst.", p.Title(), words.Counted(p.Arm.Lost, "job")))
		}
	}
	return warnings
}

func (g *Group) searchNotes() (notes []string) {
	score := g.ScoreFormat(tableDigits)
	for _, c := range g.Picks() {
		note := fmt.Sprintf("%s scored %s in tuning, which being picked flatters.", c.Pick.Title(), score(c.Score))
		if c.allFresh {
			note = fmt.Sprintf("%s scored %s on %s.", c.Pick.Title(), score(c.Score), words.Counted(len(c.Runs), "fresh seed"))
		}
		if len(c.Pick.Tasks) > 1 {
			note += fmt.Sprintf(" It was judged over %d tasks.", len(c.Pick.Tasks))
		}
		if arm := c.Pick.Arm; arm.Earlier > 0 {
			note += fmt.Sprintf(" The search started from %s, and ran %d new.", words.Counted(arm.Earlier, "earlier job"), arm.Spent)
		}
		if fresh := c.Confirmed; fresh != nil {
			note += fmt.Sprintf(" The figure to report is %s, confirmed on %s", score(fresh.Score), words.Counted(len(fresh.Runs), "fresh seed"))
			if len(fresh.Missing) > 0 {
				note += fmt.Sprintf(" of %d", len(fresh.Planned))
			}
			if fresh.Lost > 0 {
				note += fmt.Sprintf(", of which %d diverged or failed", fresh.Lost)
			}
			if known(fresh.Margin) {
				note += fmt.Sprintf(" (95%% interval %s to %s)", score(fresh.Score-fresh.Margin), score(fresh.Score+fresh.Margin))
			}
			note += "."
		}
		notes = append(notes, note+g.gainNote(c))
	}
	return notes
}

// searchedJSON is part of a config's JSON.
type searchedJSON struct {
	Pick          bool      `json:"pick"`
	Confirmed     Nullable  `json:"confirmed"`
	ConfirmedLow  Nullable  `json:"confirmed_low"`
	ConfirmedHigh Nullable  `json:"confirmed_high"`
	ConfirmedJobs []RunJSON `json:"confirmed_jobs"`
	Gain          Nullable  `json:"gain"`
	GainLow       Nullable  `json:"gain_low"`
	GainHigh      Nullable  `json:"gain_high"`
	EarlierJobs   *int      `json:"earlier_jobs,omitempty"`
	NewJobs       *int      `json:"new_jobs,omitempty"`
}

func (c *Config) searchedJSON() searchedJSON {
	none, gain := Nullable(math.NaN()), c.Gain()
	out := searchedJSON{Pick: c.picked(), Confirmed: none, ConfirmedLow: none, ConfirmedHigh: none, ConfirmedJobs: []RunJSON{}}
	out.Gain, out.GainLow, out.GainHigh = gain.Interval()
	if c.picked() {
		out.EarlierJobs, out.NewJobs = &c.Pick.Arm.Earlier, &c.Pick.Arm.Spent
	}
	if c.Confirmed != nil {
		fresh := c.Confirmed.toJSON()
		out.Confirmed, out.ConfirmedLow, out.ConfirmedHigh, out.ConfirmedJobs = fresh.Score, fresh.Low, fresh.High, fresh.Jobs
	}
	return out
}
