package schedule

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"rlsweep/results"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
)

// ErrStopped marks a search that cannot go on until the user has done something.
var ErrStopped = errors.New("the search has stopped")

// search is a search that ends in a pick. Stage k holds batch k of every arm, and a random or
// Sobol search has one batch. The last stage confirms the picks, and may have no jobs.
type search struct {
	Sweep
	*plan.Search
}

// batches gives the number of trials in each batch, over all arms.
func (s search) batches() (sizes []int) {
	if !s.Plan.Adaptive() {
		sizes = []int{0}
		for _, arm := range s.Arms {
			sizes[0] += len(arm.Drawn) * len(s.Plan.Seeds)
		}
	}
	for spent := 0; spent < s.Trials; spent += s.Batch {
		sizes = append(sizes, min(s.Batch, s.Trials-spent)*len(s.Arms))
	}
	return sizes
}

func (s search) schedule() Schedule {
	schedule := Schedule{Sweep: s.Sweep, Method: "The search", Stage: "stage", Steered: true}
	if s.Plan.Adaptive() {
		schedule.Stage = "batch"
	}
	add := func(trials int, summary string) {
		schedule.Outlines = append(schedule.Outlines, outline(s.Plan, trials*len(s.Tasks), summary))
	}
	for _, trials := range s.batches() {
		add(trials, words.Counted(trials*len(s.Tasks), "job"))
	}
	if len(s.Confirm) == 0 {
		add(0, "the pick")
	} else {
		add(len(s.Confirm)*len(s.Arms), "the pick on "+words.Counted(len(s.Confirm), "fresh seed"))
	}
	schedule.start = func() course {
		c := searching{search: s}
		for _, planned := range s.Arms {
			c.arms = append(c.arms, s.newArm(planned))
		}
		return c
	}
	return schedule
}

// searching is a search under way.
type searching struct {
	search
	arms []*arm
}

// decide takes every arm to stage k, or none.
func (s searching) decide(k int) (follow func(), err error) {
	decisions := make([]*decision, len(s.arms))
	for i, a := range s.arms {
		if decisions[i], err = a.decision(k); err != nil {
			return nil, err
		}
	}
	if slices.Contains(decisions, nil) {
		return nil, nil
	}
	return func() {
		for i, a := range s.arms {
			a.follow(decisions[i])
		}
	}, nil
}

func (s searching) stage(k int) Stage {
	stage := Stage{Sweep: s.Sweep, Index: k, Dir: s.Dir, jobs: []plan.Job{}}
	var configs []plan.Config
	met := map[string]bool{} // tasks and arms may differ in a key that a config does not use
	for _, a := range s.arms {
		for _, job := range a.due() {
			if !met[job.Config.ID] {
				configs = append(configs, *job.Config)
			}
			if !met[job.ID] {
				stage.jobs = append(stage.jobs, job)
			}
			met[job.ID], met[job.Config.ID] = true, true
		}
	}
	stage.Plan, stage.record = s.Plan.With(configs), s.record
	return stage
}

// record is every job that the search has asked for, and what it has found.
func (s searching) record() results.Plan {
	scoring, _ := json.Marshal(s.Scoring) // cannot fail
	p := results.Plan{Grid: s.Grid, Seeds: s.Plan.Seeds, Search: &results.Search{Method: s.Method, Scoring: scoring, Tasks: s.Tasks, Ended: s.arms[0].ended}}
	index := map[string]int{}
	for _, a := range s.arms {
		p.Search.Arms, p.Arms = append(p.Search.Arms, a.found), append(p.Arms, a.Key)
		for _, job := range slices.Concat(a.jobsOf(a.trials[:a.judged]), a.due()) {
			c := job.Config
			if _, met := index[c.ID]; !met {
				index[c.ID], p.Configs = len(p.Configs), append(p.Configs, results.PlannedConfig{ID: c.ID, Label: c.Label, Outputs: c.Outputs})
			}
			planned := &p.Configs[index[c.ID]]
			if !slices.Contains(planned.Seeds, job.Seed) {
				planned.Seeds = append(planned.Seeds, job.Seed)
			}
			if slices.Contains(s.Confirm, job.Seed) {
				planned.Confirm = s.Confirm
			}
		}
	}
	return p
}

func stopped(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrStopped, fmt.Sprintf(format, args...))
}
