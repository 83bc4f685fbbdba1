package runner

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"rlsweep/results"
	"rlsweep/sweep/internal/plan"
)

// A program that is broken fails every job, and a sweep may have thousands. So its first jobs are
// spread over its configs, and if all of those fail alike, its others are not started.
const openingJobs = 8

// opening is how a program's first jobs in a run have ended.
type opening struct {
	mu       sync.Mutex
	failed   map[string]bool // by job, as a search tries each twice
	headline string
	cleared  bool // one has not failed, or not as the others
}

func (r *run) openingOf(job plan.Job) *opening {
	users := job.Config.Users
	entry, _ := r.Findings.openings.LoadOrStore(fmt.Sprint(users.Name, users.Launch), &opening{failed: map[string]bool{}})
	return entry.(*opening)
}

// openingFirst moves each program's opening jobs to the front. Jobs that have failed before come
// last, lest they keep those that would succeed from ever being tried.
func (r *run) openingFirst(jobs []plan.Job) []plan.Job {
	const ordinary, failedBefore = openingJobs, openingJobs + 1
	turn, untried := map[string]int{}, map[*opening][]plan.Job{}
	for _, job := range jobs {
		if turn[job.ID] = ordinary; job.Config.Users == nil {
			continue
		} else if r.folder.State(job.ID, job.Config.Outputs) == results.Failed {
			turn[job.ID] = failedBefore
		} else {
			untried[r.openingOf(job)] = append(untried[r.openingOf(job)], job)
		}
	}
	for _, own := range untried {
		for i := 0; i < openingJobs && len(own) > openingJobs; i++ {
			turn[own[i*(len(own)-1)/(openingJobs-1)].ID] = i
		}
	}
	return slices.SortedStableFunc(slices.Values(jobs), func(a, b plan.Job) int { return turn[a.ID] - turn[b.ID] })
}

// particulars are what differs between two failures of one kind.
var particulars = regexp.MustCompile(`\b[0-9a-f]{16}\b|\d+`)

func (r *run) noteOutcome(job plan.Job, failure error) {
	if job.Config.Users == nil {
		return
	}
	o := r.openingOf(job)
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.failed) >= openingJobs && failure != nil {
		return
	}
	headline := ""
	if failure != nil {
		headline, _, _ = strings.Cut(particulars.ReplaceAllString(failure.Error(), "0"), "\n")
	}
	o.cleared = o.cleared || failure == nil || len(o.failed) > 0 && headline != o.headline
	o.failed[job.ID], o.headline = true, headline
}

// isHopeless reports whether a job stays pending for its program's opening.
func (r *run) isHopeless(job plan.Job) bool {
	if job.Config.Users == nil {
		return false
	}
	o := r.openingOf(job)
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.cleared || len(o.failed) < openingJobs || o.failed[job.ID] {
		return false
	}
	r.withheld.add(fmt.Errorf("the first %d jobs of a program all failed alike, so its others stay pending; `sweep debug GRID` runs one in the foreground", openingJobs))
	return true
}

// withheld gathers the reasons for which jobs were left pending, while the others ran.
type withheld struct {
	mu      sync.Mutex
	reasons []error
}

func (w *withheld) add(reason error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.ContainsFunc(w.reasons, func(known error) bool { return known.Error() == reason.Error() }) {
		w.reasons = append(w.reasons, reason)
	}
}

func (w *withheld) err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return errors.Join(w.reasons...)
}
