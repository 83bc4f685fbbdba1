package compare

import (
	"cmp"
	"fmt"
	"maps"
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

// chooser finds one config for each label on each task.
type chooser struct {
	rule       score.Rule
	current    map[[2]string]bool       // the labels and environments that have a config of today's code
	users      map[[2]string]blockUsers // by label and arena, with the configs that a filter hides
	passedOver []string
}

// blockUsers counts the configs that ran in each block of seeds.
type blockUsers map[int64]int

func newChooser(r *rank.Ranking) *chooser {
	ch := &chooser{rule: r.Rule, current: map[[2]string]bool{}, users: map[[2]string]blockUsers{}}
	for _, c := range r.All {
		if len(c.Runs) > 0 && len(c.SupersededBy) == 0 {
			ch.current[[2]string{c.Label, c.Env}] = true
		}
		at := rivalry(c)
		if ch.users[at] == nil {
			ch.users[at] = blockUsers{}
		}
		for block := range c.SeedBlocks {
			ch.users[at][block] += max(1, c.HalvedAmong[block])
		}
	}
	return ch
}

// rivalry is shared by the configs among which tuning may have chosen.
func rivalry(c *rank.Config) [2]string {
	return [2]string{c.Label, fmt.Sprint(c.Arena(), c.SupersededBy)}
}

func (ch *chooser) fill(t *Task) {
	byLabel := map[string][]*rank.Config{}
	for _, g := range t.groups {
		for _, c := range g.Configs {
			byLabel[c.Label] = append(byLabel[c.Label], c)
		}
	}
	for _, label := range slices.Sorted(maps.Keys(byLabel)) {
		configs := ch.without(t, byLabel[label], "superseded config", func(c *rank.Config) bool {
			return len(c.SupersededBy) > 0 && ch.current[[2]string{label, c.Env}]
		})
		if len(configs) > 0 {
			t.Cells[label] = ch.choose(t, configs)
		}
	}
}

func (ch *chooser) without(t *Task, configs []*rank.Config, what string, unwanted func(*rank.Config) bool) []*rank.Config {
	kept := slices.DeleteFunc(slices.Clone(configs), unwanted)
	if n := len(configs) - len(kept); n > 0 {
		ch.passedOver = append(ch.passedOver, fmt.Sprintf("%s of %s on %s", words.Counted(n, what), configs[0].Label, t.Name))
	}
	return kept
}

func (ch *chooser) choose(t *Task, configs []*rank.Config) *Cell {
	if slices.ContainsFunc(configs, func(c *rank.Config) bool { return !c.Dropped }) {
		configs = ch.without(t, configs, "dropped config", func(c *rank.Config) bool { return c.Dropped })
	}
	contenders := slices.DeleteFunc(slices.Clone(configs), func(c *rank.Config) bool { return c.Pick == nil })
	if len(contenders) == 0 {
		contenders = configs
	}
	var confirmed, all []*Cell
	for _, c := range contenders {
		c = c.WithFreshSeeds()
		all = append(all, newCell(t, c, func(int64) bool { return true }))
		if fresh := ch.freshSeeds(c); slices.ContainsFunc(c.Runs, func(run rank.Run) bool { return fresh(run.Seed) }) {
			confirmed = append(confirmed, newCell(t, c, fresh))
		}
	}
	if len(confirmed) == 1 {
		confirmed[0].Choice, confirmed[0].Among = Confirmed, among(configs)
		return confirmed[0]
	}
	// More seeds come before a better score, which on few of them is mostly luck.
	best := slices.MaxFunc(all, func(a, b *Cell) int {
		return cmp.Or(a.sound()-b.sound(), len(a.Runs)-len(b.Runs), cmp.Compare(ch.rule.Merit(a.Score), ch.rule.Merit(b.Score)))
	})
	if best.Choice, best.Among = Only, among(configs); best.Among > 1 {
		best.Choice = Picked
	}
	return best
}

// among counts the configs that were tried, with those that halving dropped.
func among(configs []*rank.Config) int {
	n := len(configs)
	for _, c := range configs {
		for block := range c.SeedBlocks {
			n = max(n, c.HalvedAmong[block])
		}
	}
	return n
}

// freshSeeds tells the seeds that had no say in choosing a config: those of a block that it has to
// itself, when it shares another with its rivals, as best --grid gives; and those that a search confirmed it on.
func (ch *chooser) freshSeeds(c *rank.Config) func(seed int64) bool {
	users, tuned := ch.users[rivalry(c)], false
	for block := range c.SeedBlocks {
		tuned = tuned || users[block] > 1
	}
	return func(seed int64) bool {
		return tuned && users[seed/rank.SeedBlock] <= 1 || c.Confirmed != nil && slices.Contains(c.Confirmed.Planned, seed)
	}
}

func newCell(t *Task, c *rank.Config, counts func(seed int64) bool) *Cell {
	cell := &Cell{Config: c, Missing: slices.DeleteFunc(slices.Clone(c.Missing), func(seed int64) bool { return !counts(seed) })}
	var scores, steps []float64
	for _, run := range c.Runs {
		if !counts(run.Seed) {
			continue
		}
		if run.Diverged {
			run.Score = t.worst
		} else {
			steps = append(steps, run.Steps)
		}
		cell.Runs, scores = append(cell.Runs, run), append(scores, run.Score)
	}
	cell.Score, cell.Margin, cell.Steps = score.IQM(scores), stats.Margin(scores), stat.Mean(steps, nil)
	return cell
}

func (c *Cell) count(holds func(rank.Run) bool) (n int) {
	for _, run := range c.Runs {
		if holds(run) {
			n++
		}
	}
	return n
}

func (c *Cell) diverged() int { return c.count(func(run rank.Run) bool { return run.Diverged }) }
func (c *Cell) short() int    { return c.count(func(run rank.Run) bool { return run.Short }) }

// sound is 0 if most runs diverged, and else 1.
func (c *Cell) sound() int {
	if 2*c.diverged() > len(c.Runs) {
		return 0
	}
	return 1
}
