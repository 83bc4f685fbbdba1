package plan

import (
	"encoding/json"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/sweep/internal/bayes"
)

// Search is a search that ends in a pick. A trial is one of its configs on one
// seed, and is a job on each of its tasks.
type Search struct {
	Method  string
	Seed    int
	Tasks   []string // what a config is judged over, as in env=Acrobot-v1; one empty name if nothing
	Arms    []Arm
	Confirm int // how many fresh seeds each pick gets

	// With Bayes, the plan's Configs are only a sample of those that may run.
	Trials, Batch int    // an arm's budget, if given in jobs, and how much of it is decided at once
	Source        Source // from which a plan that was frozen gets its spaces back
}

// Bayes is the method that chooses each batch from the results so far.
const Bayes = "bayes"

// Arm is a search of its own, for one value of the keys in `each`.
type Arm struct {
	Name  string  // as in agent=dqn; empty if there is only one
	Key   string  // stands for all that its decisions depend on, and not for the budget
	Drawn [][]int // for each draw and each task, an index in the plan's Configs

	Starts     []Start // the first is the baseline
	Reach      map[string]results.Reach
	Dimensions []Dimension
	Space      Space `json:"-"`
}

// Space makes the configs of an arm, which it sees as a unit cube. It is used by one goroutine.
type Space interface {
	// Locate returns the config at a point, as the tuner knows it and as it runs on each task.
	// There is none if a rule excludes it, or it cannot run, on any of them.
	Locate(point []float64) (found bayes.Config, onTasks []Config, ok bool)
	// Find returns the config that has this id on some task, if one of these stored parameters lies in the space.
	Find(id string, params param.Object) (Placed, bool)
	// Build returns the config of a setting, which may lie outside the space.
	Build(Setting) (Placed, error)
}

// Setting is a config that a search did not come to by a point: some values laid
// over a variant, with defaults for the other keys that are searched. Decisions store it.
type Setting struct {
	Variant int                        `json:"variant,omitzero"`
	Values  map[string]json.RawMessage `json:"values,omitzero"`
}

// Start is a config to try first.
type Start struct {
	Setting
	Outside bool // the space, so it serves for comparison, and cannot be picked
}

// Placed is a start, or an earlier job's config, as a search sees it.
type Placed struct {
	Start
	bayes.Config
	OnTasks []Config
}

// FreshSeeds returns so many seeds from the first block, from 1000 up, that holds none of those used.
func FreshSeeds(used []int64, count int) []int64 {
	blocks := map[int64]bool{0: true}
	for _, seed := range used {
		blocks[seed/rank.SeedBlock] = true
	}
	var block int64
	for blocks[block] {
		block++
	}
	seeds := make([]int64, count)
	for i := range seeds {
		seeds[i] = block*rank.SeedBlock + int64(i)
	}
	return seeds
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
