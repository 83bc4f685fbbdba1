package plan

import "rlsweep/results/score"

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
	Source        Source // from which more configs can be made
}

// Bayes is the method that chooses each batch from the results so far.
const Bayes = "bayes"

// Arm is a search of its own, for one value of the keys in `each`.
type Arm struct {
	Name  string  // as in agent=dqn; empty if there is only one
	Key   string  // stands for all that its decisions depend on, and not for the budget
	Drawn [][]int // for each draw and each task, an index in the plan's Configs
}

// Source is a grid as it was read.
type Source struct {
	Path      string
	Text      []byte
	Overrides []string
}

// Adaptive reports whether the plan's configs are chosen as it runs.
func (p *Plan) Adaptive() bool { return p.Search != nil && p.Search.Method == Bayes }
