package runner

import (
	"fmt"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/sweep/internal/plan"
)

func name(job plan.Job) string {
	return fmt.Sprintf("job %s (%s, seed %d)", job.ID, job.Config.Label, job.Seed)
}

// blamed is a job's failure, with the parameters that set its config apart from the grid's others.
type blamed struct {
	error
	config *plan.Config
}

// Blame adds to a failure's first line the parameters that set the job's config apart.
func Blame(job plan.Job, failure error) error { return blamed{failure, job.Config} }

func (b blamed) Unwrap() error { return b.error }

func (b blamed) Error() string {
	params, _ := param.ParseObject(b.config.Params) // the job has said so if they are no JSON
	var apart []string
	for _, p := range params {
		if slices.Contains(b.config.Varying, p.Key) {
			apart = append(apart, fmt.Sprintf("%s=%.80s", p.Key, strings.Trim(string(p.Value), `"`)))
		}
	}
	first, rest, more := strings.Cut(strings.TrimSpace(b.error.Error()), "\n")
	if len(apart) > 0 {
		first += " [" + strings.Join(apart, ", ") + "]"
	}
	if more {
		first += "\n" + rest
	}
	return first
}
