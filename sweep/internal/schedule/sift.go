package schedule

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/sweep/internal/plan"
)

// sieve asks which of some configs go on.
type sieve struct {
	name  string     // of the decision
	field *plan.Plan // the configs, and all the seeds that they are judged on
	due   []plan.Job // those of its jobs that the last stage added
	rule  score.Rule
	seen  []float64                              // turned scores of configs that are out, which a lost seed is no better than
	keep  func([]score.Standing) (indices []int) // given scores that are turned so that higher is better
}

// sifting is the stored answer.
type sifting struct {
	Evals  bool         `json:"evals,omitzero"` // how an open rule was settled
	Scores [][]*float64 `json:"scores"`         // that it rests on, for each config and seed
	Kept   []string     `json:"kept"`
}

// sift answers a sieve, or returns nil if a job has yet to end. A stored answer holds as long as the scores that
// it rests on. Only those who run jobs read them again to see, so a status opens no result file.
func (b *bench) sift(s sieve) (*sifting, error) {
	jobs, stored := s.field.Jobs(), b.recall(s)
	if stored != nil {
		s.rule = s.rule.Settled(stored.Evals)
		for i, value := range slices.Concat(stored.Scores...) {
			if state := b.state(jobs[i].ID); state == results.Pending || state == results.Failed && value != nil {
				stored = nil // its rows are gone
				break
			}
		}
	}
	if stored != nil && !b.binding {
		return stored, nil
	}
	d, err := b.judge(s, jobs)
	if stored != nil && (d == nil || reflect.DeepEqual(d.Scores, stored.Scores)) {
		return stored, nil
	} else if d == nil {
		return nil, err
	}
	for _, i := range s.keep(d.standings(s.rule, s.seen)) {
		d.Kept = append(d.Kept, s.field.Configs[i].ID)
	}
	if b.binding {
		_ = b.decisions.Replace(s.name, d) // if not, it is worked out again
	}
	return d, nil
}

// recall returns nil for a decision that is not stored, or is damaged.
func (b *bench) recall(s sieve) *sifting {
	d := &sifting{}
	found, err := b.decisions.Read(s.name, d)
	if !found || err != nil || len(d.Kept) == 0 || !isSubset(d.Kept, idsOf(s.field.Configs)) ||
		len(d.Scores) != len(s.field.Configs) || slices.ContainsFunc(d.Scores, func(row []*float64) bool { return len(row) != len(s.field.Seeds) }) {
		return nil
	}
	return d
}

func (b *bench) judge(s sieve, jobs []plan.Job) (*sifting, error) {
	if b.pending(jobs) {
		return nil, nil
	}
	rule, err := b.settle(s.rule, jobs)
	if err != nil {
		return nil, err
	}
	outcomes := make([]score.Outcome, len(jobs))
	for i, job := range jobs {
		if outcomes[i], err = b.outcome(job, rule); err != nil {
			return nil, err
		}
	}
	due, err := b.gather(s.due, rule, func([]score.Outcome) string {
		if slices.ContainsFunc(outcomes, fated(score.Scored)) {
			return ""
		} else if slices.ContainsFunc(outcomes, func(o score.Outcome) bool { return o.Fate != score.Diverged }) {
			return fmt.Sprintf(nothingScored, "")
		}
		return "every config has diverged; use values with which training is stable"
	})
	if due == nil {
		return nil, err
	}
	return &sifting{Evals: rule.Evals, Scores: storable(outcomes, len(s.field.Seeds))}, nil
}

// merits are the scores, turned so that higher is better.
func (d *sifting) merits(rule score.Rule) [][]float64 {
	merits := numbers(d.Scores)
	for _, row := range merits {
		for i := range row {
			row[i] = rule.Merit(row[i])
		}
	}
	return merits
}

func (d *sifting) standings(rule score.Rule, seen []float64) []score.Standing {
	return score.Rule{}.Standings(append(d.merits(rule), seen))[:len(d.Scores)]
}

// byID sorts configs, so that no decision hangs on the order of the grid's lists.
func byID(configs []plan.Config) []plan.Config {
	return slices.SortedFunc(slices.Values(configs), func(a, b plan.Config) int { return strings.Compare(a.ID, b.ID) })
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
