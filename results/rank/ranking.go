// Package rank reads run folders, orders their configs by their seeds' scores, and
// writes the outcome as text or JSON. docs/analysis.md gives the rules.
//
// [Read] goes in three steps. Each job becomes a [Run], by package score (read.go, run.go). The runs
// are gathered into configs, to which the folder's plans add labels, missing seeds and a search's
// picks (tally.go, search.go). The configs that faced one task then make a [Group], in which they
// are summed up, ordered and compared (task.go, ranking.go, contrast.go). The other files word the outcome.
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
	"rlsweep/results/internal/where"
	"rlsweep/results/score"
)

// Config is a config with its runs. In Summary, NaN stands for no answer.
type Config struct {
	ID, Label, Agent, Env      string
	AgentRevision, EnvRevision int
	Params                     param.Object
	Task                       param.Object // those that say what it faced, by key
	Unhashed                   []string     // the keys of Params that are no part of its id
	Example                    results.Job  // one of its jobs
	Runs                       []Run
	Labels                     map[int]string // in each folder that holds it, by the folder's place among those read
	Ran                        map[int64]bool // the seeds on which it has a job or a plan, ranked or not
	HalvedAmong                map[int64]int  // by seed, the configs of its label that began halving

	Source  *results.AccountedConfig // as the latest plan that names it has it; nil if none does
	Plan    int                      // stands for that plan, and rises with time; 0 if there is none
	Asked   [][]int64                // the seeds that each plan asked of it
	Planned []int64                  // the seeds that it should have
	Dropped bool                     // its grid has since left it out
	Outputs results.Outputs          // as that plan asks
	Given   []string                 // the keys that its grid set; nil if that is not known
	Edited  []string                 // the files of its code that had changed by the last start
	Base    *Config                  // of which it is an ablation, if any

	Searched
	Racing
	Summary

	rule       score.Rule
	jobs       []*scoredJob // until they become Runs
	hasResults bool         // a job of it has finished or diverged
}

// Summary is what ranking finds for a config.
type Summary struct {
	score.Standing
	Rank                    int
	SupersededBy            []string // such as agent_revision=2; empty if it is current
	FullSeeds               int      // as many as it should have, or as the most that a current config of its group has
	Score, Margin           float64
	Tied                    bool    // its seeds all scored the same
	Diverged, Failed, Short int     // how many of its runs are
	Steps                   float64 // the mean over those that are not lost
	Missing                 []int64
	Success, SolvedAt       float64
	TrainSeconds, Seconds   float64
	Contrast                        // with the leader, or with its baseline
	Reference               *Config // which of those
}

// Group holds the configs that faced the same task, the best first.
type Group struct {
	Env         string
	EnvRevision int
	Task        param.Object // the environment's options and the run's length
	Rule        score.Rule   // settled
	Title       string
	Setting     string   // the title without the length
	Varying     []string // the keys that tell its configs apart
	Configs     []*Config
	Worst       float64 // the worst score of any seed, which lost seeds are given
	Baselined   bool    // its configs are compared with a baseline, and not with the leader
}

// Ranking is a run folder's groups, the largest first, and superseded ones last.
type Ranking struct {
	Rule            score.Rule // open only if its groups settled it in different ways
	Asked           score.Rule // as it was before they did
	Adopted         bool       // that came from a folder, as the query had none
	Where, Baseline []string
	Folders         []string  // as they were named
	Labels          []string  // sorted; all that the folders have, ranked or not
	All             []*Config // by id, with those of which no job is ranked
	Groups          []*Group
	Unstarted       int      // planned configs without any result
	Skipped         []string // why files were left out
	Unscored        []Unscored
	Disputed        []string // the ids of jobs that two folders score differently

	baseline   *where.Filter
	seedBlocks map[int64]bool // in which a seed was run or planned
}

// Unscored is a finished job that lacks what the rule asks for.
type Unscored struct {
	Config *Config
	Why    string
}

// rank sorts the configs into groups, and fills in their summaries.
// A config without runs is in none, but may supersede others.
func (r *Ranking) rank() {
	markSuperseded(r.All)
	byTask := map[string]*Group{}
	for _, c := range r.All {
		if len(c.Runs) == 0 {
			continue
		}
		g := newGroup(c, c.rule)
		key := g.key()
		if byTask[key] == nil {
			byTask[key] = g
		}
		byTask[key].Configs = append(byTask[key].Configs, c)
	}
	rules := map[bool]bool{}
	for _, key := range slices.Sorted(maps.Keys(byTask)) {
		g := byTask[key]
		g.rank()
		if r.Groups = append(r.Groups, g); known(g.Worst) {
			rules[g.Rule.Evals] = true
		}
	}
	slices.SortStableFunc(r.Groups, func(a, b *Group) int {
		return cmp.Or(compareBools(a.Leader().superseded(), b.Leader().superseded()), compareBools(known(b.Worst), known(a.Worst)), len(b.Configs)-len(a.Configs))
	})
	nameGroups(r.Groups)
	if r.Asked = r.Rule; len(rules) < 2 {
		r.Rule = r.Rule.Settled(rules[true])
	}
}

// Scores returns that of each run, and NaN for one that is lost.
func Scores(runs []Run) []float64 {
	scores := make([]float64, len(runs))
	for i, run := range runs {
		if scores[i] = run.Score; run.Lost() {
			scores[i] = math.NaN()
		}
	}
	return scores
}

func (g *Group) rank() {
	g.Worst = math.NaN()
	for _, c := range g.Configs {
		slices.SortFunc(c.Runs, func(a, b Run) int { return cmp.Compare(a.Seed, b.Seed) })
		g.Worst = g.Rule.Worst([]float64{g.Worst}, Scores(c.Runs))
	}
	for _, c := range g.Configs {
		c.Favoured = c.Contender && g.followsRace(c)
		if c.summarise(g.Worst); c.Confirmed != nil {
			c.Confirmed.summarise(g.Worst)
		}
	}
	g.countFullSeeds()
	g.reviewPicks()
	slices.SortFunc(g.Configs, func(a, b *Config) int {
		return cmp.Or(
			len(a.SupersededBy)-len(b.SupersededBy), compareBools(a.MostlyLost(), b.MostlyLost()),
			compareBools(b.picked(), a.picked()), compareBools(b.Favoured, a.Favoured), compareBools(a.leftBehind(), b.leftBehind()),
			cmp.Compare(g.Rule.Merit(b.standing()), g.Rule.Merit(a.standing())), a.Lost-b.Lost, cmp.Compare(a.ID, b.ID),
		)
	})
	for i, c := range g.Configs {
		c.Rank = i + 1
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

func (c *Config) onFewerSeeds() bool { return len(c.Runs) < c.FullSeeds }

// leftBehind configs have fewer seeds than others, and will get no more.
func (c *Config) leftBehind() bool { return c.Dropped && c.onFewerSeeds() }

// AllLost reports whether every one of the config's runs diverged or failed.
func (c *Config) AllLost() bool { return c.Lost == len(c.Runs) }

func (c *Config) summarise(worst float64) {
	c.Standing = score.Stand(Scores(c.Runs), worst)
	var successes, solvedAt, trainSeconds, seconds, steps []float64
	ran := map[int64]bool{}
	for i := range c.Runs {
		run := &c.Runs[i]
		if run.Lost() {
			run.Score, run.Success, run.SolvedAt = worst, 0, math.Inf(1)
		} else {
			trainSeconds, seconds = append(trainSeconds, run.TrainSeconds), append(seconds, run.Seconds)
			steps = append(steps, run.Steps)
		}
		successes, solvedAt = append(successes, run.Success), append(solvedAt, run.SolvedAt)
		ran[run.Seed] = true
	}
	c.Diverged, c.Failed, c.Short = Count(c.Runs)
	c.Score, c.Margin = score.IQM(c.Scores), stats.Margin(c.Scores)
	c.Tied = stats.Tied(c.Scores) && !c.AllLost()
	c.Success, c.SolvedAt = stat.Mean(successes, nil), stats.Quantile(solvedAt, 0.5)
	c.TrainSeconds, c.Seconds, c.Steps = stat.Mean(trainSeconds, nil), stat.Mean(seconds, nil), stat.Mean(steps, nil)
	if c.AllLost() {
		c.Margin, c.Success = math.NaN(), math.NaN()
	}
	if !c.Dropped {
		c.Missing = slices.DeleteFunc(slices.Clone(c.Planned), func(seed int64) bool { return ran[seed] })
	}
}

// Count tells how many runs have each flaw.
func Count(runs []Run) (diverged, failed, short int) {
	for _, run := range runs {
		switch {
		case run.Diverged:
			diverged++
		case run.Failed:
			failed++
		case run.Short:
			short++
		}
	}
	return diverged, failed, short
}

// BestRun returns the config's best-scoring run that is not lost.
func (c *Config) BestRun() (best Run, ok bool) {
	for _, run := range c.Runs {
		if !run.Lost() && (!ok || c.rule.Merit(run.Score) > c.rule.Merit(best.Score)) {
			best, ok = run, true
		}
	}
	return best, ok
}
