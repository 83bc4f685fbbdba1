// Package rank reads run folders, orders their configs by their seeds' scores, and
// writes the outcome as text or JSON. docs/analysis.md gives the rules.
//
// [Read] goes in three steps. Each job becomes a [Run], by package score (read.go, run.go). The runs
// are gathered into configs, to which the folder's plans add labels, missing seeds and a search's
// picks (tally.go, search.go). The configs that faced one task then make a [Group], in which they
// are summed up, ordered and compared (task.go, ranking.go). The other files word the outcome.
//
// It knows no agent or environment: only what the folders hold, and what the [Query] tells it.
package rank

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/results/internal/stats"
	"rlsweep/results/score"
)

// Config is a config with its runs. In Summary, NaN stands for no answer.
type Config struct {
	ID, Label, Agent, Env      string
	AgentRevision, EnvRevision int
	Params                     param.Object
	Task                       param.Object // those that say what it faced, by key
	Example                    results.Job  // one of its jobs
	Runs                       []Run
	SeedBlocks                 map[int64]bool  // in which it has a job, ranked or not
	HalvedAmong                map[int64]int   // by block of seeds, the configs of its label that began halving
	Planned                    []int64         // the seeds that it should have
	Unhashed                   []string        // the keys of Params that are no part of its id
	Plan                       int             // stands for the latest plan that names it, and rises with time; 0 if none does
	Dropped                    bool            // its grid has since left it out
	Outputs                    results.Outputs // as the latest plan asks
	Searched
	Summary
}

// Summary is what [Rank] finds for a config.
type Summary struct {
	Rank                         int
	SupersededBy                 []string // such as agent_revision=2; empty if it is current
	FullSeeds                    int      // as many as it should have, or as the most that a current config of its group has
	Score, Margin                float64
	Tied                         bool    // its seeds all scored the same
	Diverged, Short              int     // how many of its runs are
	Steps                        float64 // the mean over those that did not diverge
	Missing                      []int64
	Success, SolvedAt            float64
	TrainSeconds, Seconds        float64
	Difference, DifferenceMargin float64 // from the leader, over the seeds that both have
	P                            float64
	SharedSeeds                  int

	rule score.Rule
}

// Group holds the configs that faced the same task, the best first.
type Group struct {
	Env         string
	EnvRevision int
	Task        param.Object // the environment's options and the run's length
	Rule        score.Rule
	Title       string
	Setting     string   // the title without the length
	Varying     []string // the keys that tell its configs apart
	Configs     []*Config
	Worst       float64 // the worst score of any seed, which diverged seeds are given
}

// Ranking is a run folder's groups, the largest first, and superseded ones last.
type Ranking struct {
	Rule        score.Rule
	Where       []string
	Labels      []string      // sorted; all that the folders have, ranked or not
	HalvedAmong map[int64]int // by block of seeds, the configs of its label that began halving
	All         []*Config     // by id, with those of which no job is ranked
	Groups      []*Group
	Unstarted   int      // planned configs without any result
	Skipped     []string // why files were left out
	Unscored    []Unscored
	Disputed    []string // the ids of jobs that two folders score differently

	seedBlocks map[int64]bool // in which a seed was run or planned
}

// Unscored is a finished job that lacks what the rule asks for.
type Unscored struct {
	Config *Config
	Why    string
}

// Rank sorts configs into groups, and fills in their summaries.
// A config without runs is in none, but may supersede others.
func Rank(configs []*Config, rule score.Rule) []*Group {
	markSuperseded(configs)
	byTask := map[string]*Group{}
	for _, c := range configs {
		if len(c.Runs) == 0 {
			continue
		}
		g := newGroup(c, rule)
		key := g.key()
		if byTask[key] == nil {
			byTask[key] = g
		}
		byTask[key].Configs = append(byTask[key].Configs, c)
	}
	var groups []*Group
	for _, key := range slices.Sorted(maps.Keys(byTask)) {
		byTask[key].rank()
		groups = append(groups, byTask[key])
	}
	slices.SortStableFunc(groups, func(a, b *Group) int {
		return cmp.Or(compareBools(a.Leader().superseded(), b.Leader().superseded()), len(b.Configs)-len(a.Configs))
	})
	nameGroups(groups)
	return groups
}

func (g *Group) rank() {
	g.Worst = math.NaN()
	for _, c := range g.Configs {
		slices.SortFunc(c.Runs, func(a, b Run) int { return cmp.Compare(a.Seed, b.Seed) })
		for _, run := range c.Runs {
			if !run.Diverged && (math.IsNaN(g.Worst) || g.Rule.Merit(run.Score) < g.Rule.Merit(g.Worst)) {
				g.Worst = run.Score
			}
		}
	}
	for _, c := range g.Configs {
		if c.summarise(g.Rule, g.Worst); c.Confirmed != nil {
			c.Confirmed.summarise(g.Rule, g.Worst)
		}
	}
	g.countFullSeeds()
	slices.SortFunc(g.Configs, func(a, b *Config) int {
		return cmp.Or(
			len(a.SupersededBy)-len(b.SupersededBy), compareBools(b.picked(), a.picked()),
			compareBools(a.mostlyDiverged(), b.mostlyDiverged()), compareBools(a.leftBehind(), b.leftBehind()),
			cmp.Compare(g.Rule.Merit(b.standing()), g.Rule.Merit(a.standing())), a.Diverged-b.Diverged, cmp.Compare(a.ID, b.ID),
		)
	})
	for i, c := range g.Configs {
		c.Rank = i + 1
		c.compareWith(g.Configs[0])
	}
	g.Varying = varying(g.Configs)
}

func (g *Group) countFullSeeds() {
	most := 0
	for _, c := range g.Configs {
		if !c.superseded() && !c.Dropped {
			most = max(most, len(c.Runs))
		}
	}
	for _, c := range g.Configs {
		if c.FullSeeds = len(c.Runs) + len(c.Missing); !c.Raced {
			c.FullSeeds = max(most, c.FullSeeds)
		}
	}
}

// mostlyDiverged puts a config last. The worst score seen is too mild a stand-in
// when all the other configs did about equally well.
func (c *Config) mostlyDiverged() bool { return 2*c.Diverged > len(c.Runs) }

func (c *Config) onFewerSeeds() bool { return len(c.Runs) < c.FullSeeds }

// leftBehind configs have fewer seeds than others, and will get no more.
func (c *Config) leftBehind() bool { return c.Dropped && c.onFewerSeeds() }

func (c *Config) summarise(rule score.Rule, worst float64) {
	c.rule = rule
	var scores, successes, solvedAt, trainSeconds, seconds, steps []float64
	ran := map[int64]bool{}
	for i := range c.Runs {
		run := &c.Runs[i]
		if run.Diverged {
			c.Diverged++
			run.Score, run.Success, run.SolvedAt = worst, 0, math.Inf(1)
		} else {
			trainSeconds, seconds = append(trainSeconds, run.TrainSeconds), append(seconds, run.Seconds)
			steps = append(steps, run.Steps)
		}
		if run.Short {
			c.Short++
		}
		scores, successes, solvedAt = append(scores, run.Score), append(successes, run.Success), append(solvedAt, run.SolvedAt)
		ran[run.Seed] = true
	}
	c.Score, c.Margin = score.IQM(scores), stats.Margin(scores)
	c.Tied = stats.Tied(scores) && c.Diverged < len(c.Runs)
	c.Success, c.SolvedAt = stat.Mean(successes, nil), stats.Quantile(solvedAt, 0.5)
	c.TrainSeconds, c.Seconds, c.Steps = stat.Mean(trainSeconds, nil), stat.Mean(seconds, nil), stat.Mean(steps, nil)
	if c.Diverged == len(c.Runs) {
		c.Margin, c.Success = math.NaN(), math.NaN()
	}
	if !c.Dropped {
		c.Missing = slices.DeleteFunc(slices.Clone(c.Planned), func(seed int64) bool { return ran[seed] })
	}
}

// compareWith pairs runs by seed, since a seed meets the same episodes under every config.
func (c *Config) compareWith(leader *Config) {
	var differences []float64
	for _, run := range c.Runs {
		i, shared := slices.BinarySearchFunc(leader.Runs, run.Seed, func(r Run, seed int64) int { return cmp.Compare(r.Seed, seed) })
		if shared && c != leader && !math.IsNaN(run.Score) {
			differences = append(differences, run.Score-leader.Runs[i].Score)
		}
	}
	c.SharedSeeds = len(differences)
	c.Difference, c.DifferenceMargin, c.P = stats.PairedTest(differences)
}

// BestRun returns the config's best-scoring run that did not diverge.
func (c *Config) BestRun() (best Run, ok bool) {
	for _, run := range c.Runs {
		if !run.Diverged && (!ok || c.rule.Merit(run.Score) > c.rule.Merit(best.Score)) {
			best, ok = run, true
		}
	}
	return best, ok
}
