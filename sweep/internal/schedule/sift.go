package schedule

import (
	"math"
	"slices"

	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/sweep/internal/plan"
)

// sifting is the stored decision on which of a stage's configs go on.
type sifting struct {
	Scores [][]*float64 `json:"scores"` // that it rests on, for each config and seed
	Kept   []string     `json:"kept"`
}

// sift returns the ids that choose keeps, given the score of each of the field's configs on each of its seeds,
// or nil if a job has yet to end. A stored decision spares the reading. One that is damaged is made again.
func (s Sweep) sift(folder *results.Folder, key, name string, field *plan.Plan, rule score.Rule, choose func(scores [][]float64) []string) (map[string]bool, error) {
	var d sifting
	if found, err := folder.Decisions(key).Read(name, &d); found && err == nil && len(d.Kept) > 0 && isSubset(d.Kept, idsOf(field.Configs)) {
		return setOf(d.Kept), nil
	}
	outcomes, err := judge(folder, field.Jobs(), rule)
	if outcomes == nil || slices.ContainsFunc(outcomes, func(o score.Outcome) bool { return o.Fate == score.Failed }) {
		return nil, err
	}
	d.Scores = storable(outcomes, len(field.Seeds))
	d.Kept = choose(numbers(d.Scores))
	if s.Binding {
		_ = folder.Decisions(key).Replace(name, d) // if not, it is worked out again
	}
	return setOf(d.Kept), nil
}

// judge returns nil if a job has yet to end.
func judge(folder *results.Folder, jobs []plan.Job, rule score.Rule) ([]score.Outcome, error) {
	listing, err := folder.List()
	if err != nil {
		return nil, err
	}
	state := func(job plan.Job) results.State { return listing.State(job.ID, job.Config.Outputs) }
	if slices.ContainsFunc(jobs, func(job plan.Job) bool { return state(job) == results.Pending }) {
		return nil, nil
	}
	outcomes := make([]score.Outcome, len(jobs))
	for i, job := range jobs {
		if outcomes[i], err = rule.Judge(folder, job.ID, state(job)); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

// storable lays scores out in rows, with nil for those that are missing, since JSON has no NaN.
func storable(outcomes []score.Outcome, width int) (rows [][]*float64) {
	for chunk := range slices.Chunk(outcomes, width) {
		row := make([]*float64, width)
		for i, o := range chunk {
			if o.Fate == score.Scored {
				row[i] = &o.Score
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// numbers undoes storable.
func numbers(stored [][]*float64) [][]float64 {
	rows := make([][]float64, len(stored))
	for r, row := range stored {
		rows[r] = slices.Repeat([]float64{math.NaN()}, len(row))
		for i, value := range row {
			if value != nil {
				rows[r][i] = *value
			}
		}
	}
	return rows
}

func idsOf(configs []plan.Config) (ids []string) {
	for i := range configs {
		ids = append(ids, configs[i].ID)
	}
	return ids
}

func setOf(ids []string) map[string]bool {
	set := map[string]bool{}
	for _, id := range ids {
		set[id] = true
	}
	return set
}

func isSubset(some, all []string) bool {
	known := setOf(all)
	return !slices.ContainsFunc(some, func(id string) bool { return !known[id] })
}
