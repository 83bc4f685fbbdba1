package plan

import (
	"rlsweep/results/score"
	"rlsweep/sweep/internal/bayes"
)

// Search is a search that ends in a pick. A trial is one of its configs on one
// seed, and is a job on each of its tasks.
type Search struct {
	Method  string
	Seed    int
	Scoring score.Rule
	Tasks   []string // what a config is judged over, as in env=Acrobot-v1; one empty name if nothing
	Arms    []Arm
	Confirm []int64 // fresh seeds for each pick

	// With Bayes, the plan's Configs are only a sample of those that may run.
	Trials, Batch int    // an arm's budget, and how much of it is decided at once
	Source        Source // from which a plan that was frozen gets its spaces back
}

// Bayes is the method that chooses each batch from the results so far.
const Bayes = "bayes"

// Arm is a search of its own, for one value of the keys in `each`.
type Arm struct {
	Name  string  // as in agent=dqn; empty if there is only one
	Key   string  // stands for all that its decisions depend on, and not for the budget
	Drawn [][]int // for each draw and each task, an index in the plan's Configs

	Dimensions []Dimension
	Space      Space `json:"-"`
}

// Space makes the configs of an arm, which it sees as a unit cube. It is used by one goroutine.
type Space interface {
	// Locate returns the config at a point, as the tuner knows it and as it runs on each task.
	// There is none if a rule excludes it, or it cannot run, on any of them.
	Locate(point []float64) (found bayes.Config, onTasks []Config, ok bool)
}

// Dimension is a key that a Bayesian search chooses, a group of zipped keys, or the variant.
type Dimension struct {
	Name      string
	Unordered bool
	Marks     []Mark // some or all of its values, from end to end
}

// Mark is a value, and its coordinate.
type Mark struct {
	At   float64
	Text string
}

// Edge returns the end of the dimension that a coordinate lies at, or within a twentieth of.
func (d Dimension) Edge(at float64) (end Mark, ok bool) {
	first, last := d.Marks[0], d.Marks[len(d.Marks)-1]
	if end = first; at > 0.5 {
		end = last
	}
	// Of two values, either is an end.
	return end, !d.Unordered && len(d.Marks) > 2 && at >= 0 && max(at-end.At, end.At-at) <= (last.At-first.At)/20
}

// Source is a grid as it was read.
type Source struct {
	Path      string
	Text      []byte
	Overrides []string
}

// Adaptive reports whether the plan's configs are chosen as it runs.
func (p *Plan) Adaptive() bool { return p.Search != nil && p.Search.Method == Bayes }
