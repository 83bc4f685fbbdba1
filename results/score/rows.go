package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"rlsweep/results"
)

// Rows are a job's training or evaluation episodes, up to the rule's budget.
type Rows struct {
	Steps     []int64 // the training done by each
	Returns   []float64
	Values    []float64 // of the rule's figure; NaN where a row has none
	Successes []float64 // the column success, if the environment gave is_success
	From      int       // the first row that is scored; all after it are too
	Short     bool      // they stop well before the rule's budget
	Tenth     bool      // the last tenth of the steps is scored, in place of the rule's episodes

	Evaluations []Evaluation // none for training episodes

	nonFinite []results.Stretch // the rows whose value was reported, and was no number
}

// Evaluation is the rows from From to before To.
type Evaluation struct {
	From, To      int
	AfterEpisodes int64
}

// brokeDown reports whether the figure stopped being finite in the scored rows, or before them for good.
// Rows before its first number are passed over, as a loss has none until learning starts.
func (r Rows) brokeDown() bool {
	isNumber := func(v float64) bool { return !math.IsNaN(v) }
	return slices.ContainsFunc(r.nonFinite, func(s results.Stretch) bool {
		from, to := s[0], min(s[1], len(r.Values))
		if from < 0 || from >= to {
			return false
		}
		recovered := slices.ContainsFunc(r.Values[to:], isNumber)
		return !recovered || to > r.From && slices.ContainsFunc(r.Values[:from], isNumber)
	})
}

// Mean passes over NaN, and is NaN if nothing else is left. It sums in one
// order on every machine, since a search's decisions hang on it.
func Mean(values []float64) float64 {
	var sum, n float64
	for _, v := range values {
		if !math.IsNaN(v) {
			sum, n = sum+v, n+1
		}
	}
	return sum / n
}

func (r Rule) training(file *results.JobFile, terms terms) (Rows, error) {
	steps := file.Column("total_steps").Ints
	rows, err := r.upToBudget(file, steps, "no episode that ended by step %d; score at a later step")
	if err != nil {
		return Rows{}, err
	}
	n, end := len(rows.Steps), steps[len(steps)-1]
	if r.AtSteps > 0 {
		// A trainer does not report the episode that its budget cut off.
		rows.Short = max(end, terms.steps) < int64(r.AtSteps)
		end = min(end, int64(r.AtSteps))
	}
	keys, _ := file.Metrics() // upToBudget has read them
	switch {
	case r.SecondHalf:
		rows.From = n / 2
	case r.LastSteps > 0:
		rows.From = min(n-1, countUpTo(rows.Steps, end-int64(r.LastSteps)))
	case r.Last == 0 && (terms.curve || slices.Contains(keys, curvePointKey) || terms.stoppedEarly(steps)):
		rows.From, rows.Tenth = min(n-1, countUpTo(rows.Steps, end-end/10)), true
	default:
		rows.From = max(0, n-r.Episodes())
	}
	return rows, nil
}

func (r Rule) evaluations(file *results.JobFile) (Rows, error) {
	const nearEnough = 0.9
	index, after := file.Column("episode").Ints, file.Column("after_episode").Ints
	rows, err := r.upToBudget(file, file.Column("after_steps").Ints, "no evaluation by step %d; set eval_every_steps in the grid and run it again")
	if err != nil {
		return Rows{}, err
	}
	for i := range rows.Steps {
		if i == 0 || index[i] == 0 {
			rows.From, rows.Evaluations = i, append(rows.Evaluations, Evaluation{From: i, AfterEpisodes: after[i]})
		}
		rows.Evaluations[len(rows.Evaluations)-1].To = i + 1
	}
	rows.Short = float64(rows.Steps[rows.From]) < nearEnough*float64(r.AtSteps)
	return rows, nil
}

func (r Rule) upToBudget(file *results.JobFile, steps []int64, ifNone string) (Rows, error) {
	returns := file.Column(returnColumn).Floats
	values, err := returns, error(nil)
	var nonFinite []results.Stretch
	if !r.ByReturn() {
		values, err = metric(file, r.Metric)
		nonFinite = file.NonFinite(strings.TrimPrefix(r.Metric, "metrics."))
	}
	if err := cmp.Or(file.Err(), err); err != nil {
		return Rows{}, err
	}
	n := len(steps)
	if r.AtSteps > 0 {
		if n = countUpTo(steps, int64(r.AtSteps)); n == 0 {
			return Rows{}, lack(fmt.Sprintf(ifNone, r.AtSteps))
		}
	}
	rows := Rows{Steps: steps[:n], Returns: returns[:n], Values: values[:n], nonFinite: nonFinite}
	if keys, _ := file.Metrics(); slices.Contains(keys, "is_success") {
		rows.Successes, _ = metric(file, "success") // a column, whose faults the file keeps
		rows.Successes = rows.Successes[:n]
	}
	return rows, file.Err()
}

func countUpTo(steps []int64, limit int64) int {
	return sort.Search(len(steps), func(i int) bool { return steps[i] > limit })
}
