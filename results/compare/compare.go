// Package compare sets labels side by side over environments, by the methods of
// Agarwal et al., "Deep Reinforcement Learning at the Edge of the Statistical
// Precipice", 2021. docs/compare.md gives the rules.
//
// From a ranking it chooses the runs that stand for each label on each task (entry.go, choose.go), and maps their
// scores onto the task's range (ranges.go). The aggregates get their intervals from a seeded bootstrap
// (aggregate.go, sample.go). Whatever makes the comparison unfair becomes a warning (flaws.go).
package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/results/score"
)

// MostLabels limits a comparison, whose work grows with the number of pairs.
const MostLabels = 40

// Comparison is what a ranking says of its labels.
type Comparison struct {
	Ranking      *rank.Ranking
	Labels       []string // the best first
	Tasks        []*Task
	Shared       []*Task // those that every label has; the aggregates are over these
	Aggregates   []Aggregate
	Improvements []Improvement // for each ordered pair of labels
	Warnings     []string
	Baselined    bool // some cells have a difference from a baseline
	Ablated      bool // that is the base of an ablation
}

// Task is an environment with its options and step limit. Runs on it may differ in length.
type Task struct {
	Name, Env string
	Range     Range
	Cells     map[string]*Cell // by label

	groups []*rank.Group
	worst  float64 // the score that a lost run is given
}

// Cell is the runs that stand for a label on a task.
type Cell struct {
	Label  string
	Config *rank.Config
	score.Standing
	Runs          []rank.Run
	Missing       []int64 // planned seeds without a score
	Score, Margin float64 // as in a ranking
	Steps         float64 // the mean training behind a score
	Choice        Choice
	Among         int  // how many configs the choice was among
	Baseline      bool // others are compared with it
	rank.Contrast      // with its baseline, if any
}

// New compares a ranking's labels. ranges are of the form ENV=LOW:HIGH. The
// aggregates have curves if the runs do. All its groups must be scored alike.
func New(ctx context.Context, r *rank.Ranking, ranges []string) (*Comparison, error) {
	c := &Comparison{Ranking: r, Warnings: r.Notes()}
	c.gather()
	switch {
	case len(c.Tasks) == 0:
		return nil, results.BadRequest("every job diverged or failed, so there is nothing to compare; `sweep status` tells why")
	case len(c.Labels) > MostLabels:
		return nil, results.BadRequest("%d labels are too many to compare, and the most is %d; choose some with --where label=NAME", len(c.Labels), MostLabels)
	case len(c.Shared) == 0:
		return nil, results.BadRequest("no environment has results of every label; run what is missing, or choose labels with --where label=NAME. Missing: %s", list(c.missingCells()))
	}
	if err := c.setRanges(ranges); err != nil {
		return nil, err
	}
	if err := c.contrast(); err != nil {
		return nil, err
	}
	c.warnOfFlaws()
	return c, c.aggregate(ctx)
}

// gather makes the tasks and their cells.
func (c *Comparison) gather() {
	byArena, labels := map[string]*Task{}, map[string]bool{}
	for _, g := range c.Ranking.Groups {
		arena := g.Leader().Arena()
		t := cmp.Or(byArena[arena], &Task{Name: g.Setting, Env: g.Env, Cells: map[string]*Cell{}, worst: math.NaN()})
		t.worst = g.Rule.Worst([]float64{t.worst, g.Worst})
		byArena[arena], t.groups = t, append(t.groups, g)
	}
	for _, t := range slices.SortedFunc(maps.Values(byArena), func(a, b *Task) int { return cmp.Compare(a.Name, b.Name) }) {
		if math.IsNaN(t.worst) {
			c.warn("Left out %s, where every job diverged or failed.", t.Name)
		} else {
			c.Tasks = append(c.Tasks, t)
		}
	}
	var passedOver []string
	for _, e := range entries(c.Ranking, c.Tasks) {
		ch := newChooser(c.Ranking, e)
		for _, t := range c.Tasks {
			if cell := ch.choose(t); cell != nil {
				t.Cells[e.name], labels[e.name] = cell, true
			}
		}
		passedOver = append(passedOver, ch.passedOver...)
	}
	c.Tasks = slices.DeleteFunc(c.Tasks, func(t *Task) bool { return len(t.Cells) == 0 })
	c.warnOf("Left out for later code or plans", passedOver, "")
	c.Labels = slices.Sorted(maps.Keys(labels))
	c.Shared = slices.DeleteFunc(slices.Clone(c.Tasks), func(t *Task) bool { return len(t.Cells) < len(labels) })
}

func (t *Task) configs() (all []*rank.Config) {
	for _, g := range t.groups {
		all = append(all, g.Configs...)
	}
	return all
}

// Rule is how jobs were scored.
func (c *Comparison) Rule() score.Rule { return c.Ranking.Rule }

// Method says what the aggregates are.
func (c *Comparison) Method() []string {
	return []string{
		"A job's score is " + c.Ranking.Scoring(),
		"Each environment's range is mapped to 0 and 1. The IQM is pooled over seeds and environments; the mean and median are of the environments' means; the optimality gap is the mean shortfall from 1.",
		fmt.Sprintf("Their 95%% intervals are percentiles of %d bootstrap draws, stratified by environment.", draws),
	}
}
