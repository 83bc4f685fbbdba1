package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"rlsweep/param"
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

	Evaluations []Evaluation // none for training episodes
}

// Evaluation is the rows from From to before To.
type Evaluation struct {
	From, To      int
	AfterEpisodes int64
}

// Score is the mean of the scored rows' values.
func (r Rows) Score() float64 { return Mean(r.Values[r.From:]) }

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

// IQM is the interquartile mean: the mean of what is left when the lowest and
// highest ⌊n/4⌋ values are dropped.
func IQM(values []float64) float64 {
	ordered, cut := slices.Clone(values), len(values)/4
	slices.Sort(ordered)
	return Mean(ordered[cut : len(values)-cut])
}

func (r Rule) training(file *results.JobFile, job results.Job) (Rows, error) {
	steps := file.Column("total_steps").Ints
	rows, err := r.upToBudget(file, steps, "no episode that ended by step %d; score at a later step")
	if err != nil {
		return Rows{}, err
	}
	n, end := len(rows.Steps), steps[len(steps)-1]
	if r.AtSteps > 0 {
		// A trainer does not report the episode that its budget cut off.
		rows.Short = max(end, stepBudget(job)) < int64(r.AtSteps)
		end = min(end, int64(r.AtSteps))
	}
	rows.From = max(0, n-r.Episodes())
	if r.SecondHalf {
		rows.From = n / 2
	} else if r.LastSteps > 0 {
		rows.From = min(n-1, countUpTo(rows.Steps, end-int64(r.LastSteps)))
	}
	return rows, r.checkValues(rows)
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
	return rows, r.checkValues(rows)
}

func (r Rule) upToBudget(file *results.JobFile, steps []int64, ifNone string) (Rows, error) {
	returns := file.Column(returnColumn).Floats
	values, err := returns, error(nil)
	if !r.ByReturn() {
		values, err = metric(file, r.Metric)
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
	rows := Rows{Steps: steps[:n], Returns: returns[:n], Values: values[:n]}
	if keys, _ := file.Metrics(); slices.Contains(keys, "is_success") {
		rows.Successes, _ = metric(file, "success") // a column, whose faults the file keeps
		rows.Successes = rows.Successes[:n]
	}
	return rows, file.Err()
}

func (r Rule) checkValues(rows Rows) error {
	if !slices.ContainsFunc(rows.Values[rows.From:], func(v float64) bool { return !math.IsNaN(v) }) {
		return lack(fmt.Sprintf("no value of %q in the scored episodes", r.Metric))
	}
	return nil
}

func countUpTo(steps []int64, limit int64) int {
	return sort.Search(len(steps), func(i int) bool { return steps[i] > limit })
}

// stepBudget is the job's total_steps, or 0.
func stepBudget(job results.Job) int64 {
	params, _ := param.ParseObject(job.Params) // whoever ranks the job reports it
	p, _ := params.Get("total_steps")
	steps, _ := p.Number()
	return int64(steps)
}
