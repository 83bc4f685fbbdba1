// Package score says how a job did, for rankings and for every kind of stage alike.
//
// A [Rule] names a job's training episodes or its evaluations, a stretch at their end, and the
// figure that is averaged there. [Rule.Read] gives those rows, and [Rule.Judge] the outcome, which
// also tells of a job that has no score. Stored decisions hang on these numbers, so
// they are summed in one order, and have the same bits on every machine.
package score

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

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
	Metric    string `json:"metric,omitzero"`     // a column or a key of metrics, in place of the return
	Minimize  bool   `json:"minimize,omitzero"`   // lower is better

	SecondHalf bool `json:"-"` // in place of Last, as a short rung of halving is scored
}

// ErrNone marks a job whose rows lack what the rule asks for.
var ErrNone = errors.New("no score")

type lack string

func (l lack) Error() string      { return string(l) }
func (lack) Is(target error) bool { return target == ErrNone }

// Check refuses a rule that no job could be scored by.
func (r Rule) Check() error {
	switch {
	case r.Last < 0:
		return results.BadRequest("cannot score the last %d episodes; give a number from 1 up", r.Last)
	case r.LastSteps < 0 || r.AtSteps < 0:
		return results.BadRequest("cannot score by %d steps; give a number from 1 up", min(r.LastSteps, r.AtSteps))
	case r.LastSteps > 0 && (r.Last > 0 || r.Evals):
		return results.BadRequest("the last steps, the last episodes and the last evaluation are three ways to score; choose one")
	}
	return nil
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

// Read returns the rows that the rule looks at, given the job's open episodes file.
// An error is about the file at path.
func (r Rule) Read(folder *results.Folder, episodes *results.JobFile, job results.Job) (rows Rows, path string, err error) {
	if !r.Evals {
		rows, err = r.training(episodes, job)
		return rows, folder.Episodes().Path(job.ID), err
	}
	file, _, err := folder.Evals().Open(job.ID)
	if err == nil {
		rows, err = r.evaluations(file)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = lack("no evaluation; set eval_episodes in the grid and run it again")
	}
	return rows, folder.Evals().Path(job.ID), err
}
