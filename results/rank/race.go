package rank

import (
	"encoding/json"
	"fmt"
	"slices"

	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/results/words"
)

// Racing is what a race adds to a config.
type Racing struct {
	Heat      *results.Heat // nil unless its grid races it
	Contender bool          // it is still in
	Favoured  bool          // and its table is scored as the race was, so it ranks first
}

// noteRaces finds each raced config's heat, which is that of the contenders on its task.
func (t *tally) noteRaces() {
	type place struct {
		race *results.Race
		task string
	}
	heats := map[place]*results.Heat{}
	for _, account := range t.accounts {
		for _, terms := range account.Current {
			for h := 0; terms.Race != nil && h < len(terms.Race.Heats); h++ {
				for _, id := range terms.Race.Heats[h].Contenders {
					if c := t.configs[id]; c != nil {
						c.Contender, heats[place{terms.Race, newGroup(c, t.Rule).key()}] = true, &terms.Race.Heats[h]
					}
				}
			}
		}
	}
	for _, c := range t.All {
		if race := c.Race(); race != nil {
			c.Heat = heats[place{race, newGroup(c, t.Rule).key()}]
		}
	}
}

// Race returns nil unless the config's grid races it.
func (c *Config) Race() *results.Race {
	if c.Source == nil || c.Source.Terms() == nil {
		return nil
	}
	return c.Source.Terms().Race
}

// raceRule is the scoring that a raced config's grid asks for, which may be open.
func (c *Config) raceRule() (rule score.Rule) {
	_ = json.Unmarshal(c.Source.Terms().Scoring, &rule) // it is of our own writing, if there is any
	return rule
}

// followsRace reports whether a config is raced, by the score that its table shows.
func (g *Group) followsRace(c *Config) bool {
	if c.Heat == nil {
		return false
	} else if c.Heat.Seeds == 0 { // it has yet to settle its rule
		return g.scoresBy(c.raceRule().Settled(g.Rule.Evals))
	}
	return g.scoresBy(c.raceRule().Settled(c.Heat.Evals))
}

// raceWarnings names a config that ranks behind the contenders only because it was not entered.
func (g *Group) raceWarnings() []string {
	leader := g.Leader()
	i := slices.IndexFunc(g.Configs, func(c *Config) bool {
		return c.Heat == nil && !c.superseded() && !c.MostlyLost() && g.Rule.Merit(score.Mean(c.Scores)) > g.Rule.Merit(score.Mean(leader.Scores))
	})
	if i < 0 || !leader.Favoured {
		return nil
	}
	return []string{fmt.Sprintf("Config %s is not in the race, and has a better mean than the leader. To race it too, add it to the grid.", Printable(g.Configs[i].ID))}
}

func (g *Group) raceNotes() []string {
	i := slices.IndexFunc(g.Configs, func(c *Config) bool { return c.Heat != nil })
	if i < 0 {
		return nil
	} else if !g.followsRace(g.Configs[i]) {
		return []string{"The race went by another score, so its contenders do not rank first here."}
	}
	heat := g.Configs[i].Heat
	left := fmt.Sprintf("%d of %s", len(heat.Contenders), words.Counted(heat.Entrants, "config"))
	seeds := words.Counted(heat.Seeds, "seed")
	note := fmt.Sprintf("The race goes on: %s could still be the best.", left)
	switch heat.Ending {
	case results.Won:
		note = fmt.Sprintf("The race is won: %s is left after %s.", left, seeds)
	case results.Close:
		note = fmt.Sprintf("The race ended after %s with %s left, as none can be better than the leader by %g.", seeds, left, g.Configs[i].Race().Within)
	case results.Exhausted:
		note = fmt.Sprintf("The race ended at max_seeds, %d, and %s could still be the best.", heat.Seeds, left)
	}
	return []string{note + " The config with the best true mean stays in with 95% chance. Contenders rank by their mean."}
}

// Undecided reports whether more seeds could tell the leader from another config that its grid still asks for.
func (g *Group) Undecided() bool {
	leader := g.Leader()
	if g.followsRace(leader) {
		return leader.Heat.Ending == results.Exhausted
	}
	return !g.Baselined && slices.ContainsFunc(g.Configs[1:], func(c *Config) bool {
		sameRows := slices.EqualFunc(c.Runs, leader.Runs, func(a, b Run) bool { return a.digest == b.digest })
		return c.Plan == leader.Plan && g.isCurrent(c) && !c.MostlyLost() && !sameRows && !g.behind(c)
	})
}
