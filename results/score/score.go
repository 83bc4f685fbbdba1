// Package score says how a job and a config did, for rankings and for every kind of stage alike.
//
// A [Rule] names a job's training episodes or its evaluations, a stretch at their end, and the
// figure that is averaged there. One that names neither is open, and is settled for a whole table:
// on evaluations if all its finished jobs have a late one. [Open] finds what a job has left, and
// [Ended.Judge] gives its [Outcome]: a score, or why it has none (outcome.go, rows.go). A config's
// [Standing] counts each seed that has no score as the worst seen (standing.go).
//
// Stored decisions hang on these numbers, so they have the same bits on every machine.
package score

import (
	"cmp"
	"fmt"

	"rlsweep/results"
	"rlsweep/results/words"
)

// DefaultLast is how many episodes are scored unless a rule says otherwise.
const DefaultLast = 20

// Rule says which of a job's rows make its score, and which figure of them. At most
// one of Last, LastSteps and Evals is set.
type Rule struct {
	Last      int    `json:"last,omitzero"`       // the last so many training episodes
	LastSteps int    `json:"last_steps,omitzero"` // those that ended in the last so many steps
	AtSteps   int    `json:"at_steps,omitzero"`   // as if training had stopped there
	Evals     bool   `json:"evals,omitzero"`      // the last evaluation's episodes
	Training  bool   `json:"training,omitzero"`   // not those, though the job may have them
	Metric    string `json:"metric,omitzero"`     // a column or a key of metrics, in place of the return
	Minimize  bool   `json:"minimize,omitzero"`   // lower is better

	SecondHalf bool `json:"-"` // in place of Last, as a short rung of halving is scored
}

// lack says what a job's rows lack, that the rule asks for.
type lack string

func (l lack) Error() string { return string(l) }

// Check refuses a rule that no job could be scored by.
func (r Rule) Check() error {
	switch {
	case r.Last < 0:
		return results.BadRequest("cannot score the last %d episodes; give a number from 1 up", r.Last)
	case r.LastSteps < 0 || r.AtSteps < 0:
		return results.BadRequest("cannot score by %d steps; give a number from 1 up", min(r.LastSteps, r.AtSteps))
	case r.Training && r.Evals:
		return results.BadRequest("a job is scored by its training or by its evaluations; choose one")
	case r.LastSteps > 0 && (r.Last > 0 || r.Evals):
		return results.BadRequest("the last steps, the last episodes and the last evaluation are three ways to score; choose one")
	}
	return nil
}

// Open reports whether the rule leaves it to the jobs if their evaluations are scored, or their training.
func (r Rule) Open() bool { return r == Rule{Metric: r.Metric, Minimize: r.Minimize} }

// Settled returns an open rule with that choice made, and any other as it is.
func (r Rule) Settled(evals bool) Rule {
	if r.Open() {
		r.Evals, r.Training = evals, !evals
	}
	return r
}

// Episodes is Last, or its default.
func (r Rule) Episodes() int { return cmp.Or(r.Last, DefaultLast) }

// Merit turns a score so that more is better. It is its own inverse.
func (r Rule) Merit(score float64) float64 {
	if r.Minimize {
		return -score
	}
	return score
}

// Figure names what is averaged.
func (r Rule) Figure() string {
	if r.ByReturn() {
		return "return"
	}
	return r.Metric
}

// ByReturn reports whether what is averaged is the episodes' return.
func (r Rule) ByReturn() bool {
	return r.Metric == "" || r.Metric == "return" || r.Metric == returnColumn
}

// String describes a job's score, as in "the mean return of the last 20 episodes".
func (r Rule) String() string {
	rows := "the last " + words.Counted(r.Episodes(), "episode")
	switch {
	case r.Evals:
		rows = "the last evaluation"
	case r.LastSteps > 0:
		rows = "the episodes that ended in the last " + words.Counted(r.LastSteps, "step")
	}
	if r.AtSteps > 0 {
		rows += fmt.Sprintf(" up to step %d", r.AtSteps)
	}
	return fmt.Sprintf("the mean %s of %s", r.Figure(), rows)
}
