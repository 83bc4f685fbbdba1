package compare

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"rlsweep/results/internal/stats"
	"rlsweep/results/rank"
	"rlsweep/results/score"
	"rlsweep/results/words"
)

// Choice says how a cell's config came to stand for its label.
type Choice string

const (
	Only      Choice = "only"      // there was no other
	Confirmed Choice = "confirmed" // it was tuned on some seeds, and counts on others
	Picked    Choice = "picked"    // it did best on the very seeds that count
)

// chooser finds the config that stands for an entry on each task.
type chooser struct {
	entry
	rule       score.Rule
	uses       map[string]seedUse // by rivalry, with the configs that a filter hides
	current    map[string]bool    // the environments on which it has a config of today's code
	passedOver []string
}

func newChooser(r *rank.Ranking, e entry) *chooser {
	ch := &chooser{entry: e, rule: r.Rule, uses: map[string]seedUse{}, current: map[string]bool{}}
	for _, c := range r.All {
		if e.has(c) {
			ch.noteSeeds(c)
			ch.current[c.Env] = ch.current[c.Env] || len(e.runsOf(c)) > 0 && len(c.SupersededBy) == 0
		}
	}
	return ch
}

// rivalry is shared by the configs among which tuning may have chosen.
func rivalry(c *rank.Config) string { return fmt.Sprint(c.Arena(), c.SupersededBy) }

// candidates are the entry's configs that have a run on the task.
func (ch *chooser) candidates(t *Task) []*rank.Config {
	return slices.DeleteFunc(t.configs(), func(c *rank.Config) bool { return !ch.has(c) || len(ch.runsOf(c)) == 0 })
}

func (ch *chooser) without(t *Task, configs []*rank.Config, what string, unwanted func(*rank.Config) bool) []*rank.Config {
	kept := slices.DeleteFunc(slices.Clone(configs), unwanted)
	if n := len(configs) - len(kept); n > 0 {
		ch.passedOver = append(ch.passedOver, fmt.Sprintf("%s of %s on %s", words.Counted(n, what), ch.name, t.Name))
	}
	return kept
}

// choose returns nil if the entry has nothing on the task.
func (ch *chooser) choose(t *Task) *Cell {
	configs := ch.without(t, ch.candidates(t), "superseded config", func(c *rank.Config) bool { return len(c.SupersededBy) > 0 && ch.current[c.Env] })
	if len(configs) == 0 {
		return nil
	}
	if slices.ContainsFunc(configs, func(c *rank.Config) bool { return !c.Dropped }) {
		configs = ch.without(t, configs, "dropped config", func(c *rank.Config) bool { return c.Dropped })
	}
	var confirmed, all []*Cell
	for _, c := range favourites(t, configs) {
		all = append(all, ch.newCell(t, c, func(int64) bool { return true }))
		if cell := ch.newCell(t, c, ch.uses[rivalry(c)].freshFor(c)); len(cell.Runs) > 0 {
			confirmed = append(confirmed, cell)
		}
	}
	if len(confirmed) == 1 {
		confirmed[0].Choice, confirmed[0].Among = Confirmed, among(configs)
		return confirmed[0]
	}
	best := slices.MinFunc(all, ch.order)
	if best.Choice, best.Among = Only, among(configs); best.Among > 1 {
		best.Choice = Picked
	}
	return best
}

// favourites are a search's picks, or the ablations of a base that is shown, or else all the configs.
// A base is chosen before its ablations, since their labels begin with its own.
func favourites(t *Task, configs []*rank.Config) []*rank.Config {
	shown := map[*rank.Config]bool{}
	for _, cell := range t.Cells {
		shown[cell.Config] = true
	}
	kept := slices.DeleteFunc(slices.Clone(configs), func(c *rank.Config) bool { return (c.Pick == nil || c.MostlyLost()) && !shown[c.Base] })
	if len(kept) == 0 {
		return configs
	}
	return kept
}

// order puts the better cell first. More seeds, be they finished or only planned, come before
// a better score, which on few of them is mostly luck. A race has its own verdict.
func (ch *chooser) order(a, b *Cell) int {
	average, precedence := score.IQM, len(b.Runs)+len(b.Missing)-len(a.Runs)-len(a.Missing)
	if a.Config.Favoured || b.Config.Favoured {
		average, precedence = score.Mean, a.Config.Rank-b.Config.Rank
	}
	if a.MostlyLost() != b.MostlyLost() {
		precedence = 0
	}
	return cmp.Or(precedence, ch.rule.Order(a.Standing, b.Standing, average))
}

// among counts the configs that were tried, with those that halving dropped.
func among(configs []*rank.Config) int {
	n := len(configs)
	for _, c := range configs {
		for _, rivals := range c.HalvedAmong {
			n = max(n, rivals)
		}
	}
	return n
}

// seedUse counts the rivals that ran, or were planned, on each seed, and in each block of seeds.
type seedUse struct{ seeds, blocks map[int64]int }

func (ch *chooser) noteSeeds(c *rank.Config) {
	use, met := ch.uses[rivalry(c)]
	if !met {
		use = seedUse{map[int64]int{}, map[int64]int{}}
		ch.uses[rivalry(c)] = use
	}
	blocks := map[int64]bool{}
	for seed := range c.Ran {
		use.seeds[seed] += max(1, c.HalvedAmong[seed])
		blocks[seed/rank.SeedBlock] = true
	}
	for block := range blocks {
		use.blocks[block]++
	}
}

// freshFor tells the seeds that had no say in choosing a config: those that a search confirmed it on, and those
// of a plan that it shares none of with its rivals, as best --grid gives. Without plans, a block of its own stands for one.
func (use seedUse) freshFor(c *rank.Config) func(seed int64) bool {
	shared := func(seed int64) bool { return use.seeds[seed] > 1 }
	tuned, fresh := false, map[int64]bool{}
	for seed := range c.Ran {
		tuned = tuned || shared(seed)
		fresh[seed] = use.blocks[seed/rank.SeedBlock] == 1
	}
	for _, seeds := range c.Asked {
		for _, seed := range seeds {
			fresh[seed] = false
		}
	}
	for _, seeds := range c.Asked {
		own := !slices.ContainsFunc(seeds, shared)
		for _, seed := range seeds {
			fresh[seed] = fresh[seed] || own
		}
	}
	return func(seed int64) bool {
		return tuned && fresh[seed] || c.Confirmed != nil && slices.Contains(c.Confirmed.Planned, seed)
	}
}

func (ch *chooser) newCell(t *Task, c *rank.Config, counts func(seed int64) bool) *Cell {
	cell := &Cell{Label: ch.name, Config: c}
	cell.Runs = slices.DeleteFunc(ch.runsOf(c), func(run rank.Run) bool { return !counts(run.Seed) })
	cell.Missing = slices.DeleteFunc(slices.Clone(c.WithFreshSeeds().Missing), func(seed int64) bool { return !counts(seed) })
	cell.Standing = score.Stand(rank.Scores(cell.Runs), t.worst)
	var steps []float64
	for i := range cell.Runs {
		if cell.Runs[i].Score = cell.Scores[i]; !cell.Runs[i].Lost() {
			steps = append(steps, cell.Runs[i].Steps)
		}
	}
	cell.Score, cell.Margin, cell.Steps = score.IQM(cell.Scores), stats.Margin(cell.Scores), stat.Mean(steps, nil)
	return cell
}

func (c *Cell) short() int {
	_, _, short := rank.Count(c.Runs)
	return short
}
