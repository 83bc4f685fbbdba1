package rank

import (
	"fmt"
	"slices"

	"rlsweep/results/words"
)

// Winners returns the groups whose leaders are worth running again. A superseded
// leader is one of them only if all are.
func (r *Ranking) Winners() []*Group {
	groups := slices.DeleteFunc(slices.Clone(r.Groups), func(g *Group) bool { return g.Leader().AllLost() })
	if current := slices.DeleteFunc(slices.Clone(groups), func(g *Group) bool { return g.Leader().superseded() }); len(current) > 0 {
		return current
	}
	return groups
}

// Leader is the group's best config.
func (g *Group) Leader() *Config { return g.Configs[0] }

// Champions returns the picks of the group's searches, or else its leader.
func (g *Group) Champions() []*Config {
	if picks := slices.DeleteFunc(g.Picks(), (*Config).MostlyLost); len(picks) > 0 {
		return picks
	}
	return g.Configs[:1]
}

// Verdict says in a line what a champion won.
func (g *Group) Verdict(c *Config) string {
	if c.picked() && !c.allFresh {
		return fmt.Sprintf("%s on %s: tuning score %s.", c.Pick.Title(), g.Title, g.ScoreFormat(tableDigits)(c.Score))
	}
	return fmt.Sprintf("The best of %s on %s: score %s.", words.Counted(len(g.Configs), "config"), g.Title, g.ScoreFormat(tableDigits)(c.Score))
}

// Warnings gives the groups' warnings, each with its title, for those who do not see the tables.
func (r *Ranking) Warnings() []string {
	var all []string
	for _, g := range r.Groups {
		for _, warning := range g.Warnings() {
			all = append(all, g.Title+": "+warning)
		}
	}
	return append(all, r.Notes()...)
}

// WinnersSuffix ends the name of the folder in which another's winners run again.
const WinnersSuffix = "-best"

// SeedBlock is how many seeds make a block. Fresh seeds come from one that tuning has not touched.
const SeedBlock = 1000

// FirstFreshSeed starts the first block, from 1000 up, in which no seed was run or planned.
func (r *Ranking) FirstFreshSeed() int64 {
	block := int64(1)
	for r.seedBlocks[block] {
		block++
	}
	return block * SeedBlock
}
