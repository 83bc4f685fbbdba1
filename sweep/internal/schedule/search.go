package schedule

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"rlsweep/results"
	"rlsweep/results/words"
	"rlsweep/sweep/grid"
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

func (s search) Words() (method, stage string) {
	if s.Plan.Adaptive() {
		return "The search", "batch"
	}
	return "The search", "stage"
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

func (s search) Outlines() (outlines []Outline) {
	all := outline(s.Plan, len(s.Plan.Configs))
	add := func(trials int, summary string) {
		jobs := trials * len(s.Tasks)
		share := float64(jobs) / float64(all.Jobs)
		outlines = append(outlines, Outline{summary, jobs, share * all.Seconds, share * all.Files, share * all.SnapshotBytes})
	}
	for _, trials := range s.batches() {
		add(trials, words.Counted(trials*len(s.Tasks), "job"))
	}
	if len(s.Confirm) == 0 {
		add(0, "the pick")
	} else {
		add(len(s.Confirm)*len(s.Arms), "the pick on "+words.Counted(len(s.Confirm), "fresh seed"))
	}
	return outlines
}

func (s search) Stages() iter.Seq2[Stage, error] {
	return func(yield func(Stage, error) bool) {
		arms, err := s.open()
		if err == nil {
			_, err = s.advance(arms, 0)
		}
		last := len(s.batches())
		for k := 0; err == nil; k++ {
			stage := s.stage(arms, k)
			if k == last {
				yield(stage, nil)
				return
			}
			// An error here comes again after the yield, unless the caller has mended it by running the jobs.
			stage.Judged, _ = s.advance(arms, k+1)
			if !yield(stage, nil) {
				return
			}
			if decided := stage.Judged; !decided {
				if decided, err = s.advance(arms, k+1); !decided && err == nil {
					return
				}
			}
		}
		yield(Stage{}, err)
	}
}

func (s search) open() (arms []*arm, err error) {
	spaces := make([]*grid.Space, len(s.Arms))
	if s.Plan.Adaptive() {
		if spaces, err = grid.Spaces(s.Source, s.Catalog); err != nil {
			return nil, err
		}
	}
	for i, planned := range s.Arms {
		arms = append(arms, s.newArm(planned, spaces[i]))
	}
	return arms, nil
}

// advance takes every arm to stage k, or none.
func (s search) advance(arms []*arm, k int) (decided bool, err error) {
	decisions := make([]*decision, len(arms))
	for i, a := range arms {
		if decisions[i], err = a.decision(k); err != nil {
			return false, err
		}
	}
	if slices.Contains(decisions, nil) {
		return false, nil
	}
	for i, a := range arms {
		a.follow(decisions[i])
	}
	return true, nil
}

func (s search) stage(arms []*arm, k int) Stage {
	stage := Stage{Sweep: s.Sweep, Index: k, Dir: s.Dir, jobs: []plan.Job{}}
	var configs []plan.Config
	met := map[string]bool{} // tasks and arms may differ in a key that a config does not use
	for _, a := range arms {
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
	stage.Plan, stage.record = s.Plan.With(configs), func() results.Plan { return s.record(arms) }
	return stage
}

// record is every job that the search has asked for, and what it has found.
func (s search) record(arms []*arm) results.Plan {
	scoring, _ := json.Marshal(s.Scoring) // cannot fail
	p := results.Plan{Grid: s.Grid, Seeds: s.Plan.Seeds, Search: &results.Search{Method: s.Method, Scoring: scoring, Tasks: s.Tasks, Ended: arms[0].ended}}
	index := map[string]int{}
	for _, a := range arms {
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
