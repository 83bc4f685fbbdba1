package schedule

import (
	"slices"

	"rlsweep/results"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"
	"rlsweep/sweep/internal/snapshot"
)

// Stage is jobs that can all run at once.
type Stage struct {
	Sweep Sweep
	Index int
	Plan  *plan.Plan
	Dir   string // the folder of its results

	Judged bool // the stage after it is decided
	Spared bool // and the sweep does without its jobs that failed

	dropped []plan.Config       // by the decision that led to it
	jobs    []plan.Job          // if not all of Plan's
	record  func() results.Plan // in place of Plan
}

// Jobs returns the stage's jobs, in order.
func (s Stage) Jobs() []plan.Job {
	if s.jobs != nil {
		return s.jobs
	}
	return s.Plan.Jobs()
}

// Work is what a stage has left to do, in one shard.
type Work struct {
	Stage
	Todo []plan.Job
	runner.Summary
	settled []plan.Job
}

// Work lists the stage's folder once.
func (s Stage) Work(shard plan.Shard, retryFailed bool) (w Work, err error) {
	w.Stage = s
	folder := results.Open(s.Dir, "")
	w.Todo, w.settled, w.Summary, err = runner.Pending(folder, shard.Of(s.Jobs()), retryFailed)
	if s.Spared && !retryFailed {
		w.Todo = slices.DeleteFunc(w.Todo, func(job plan.Job) bool {
			return folder.State(job.ID, job.Config.Outputs) == results.Failed
		})
		w.Failed, w.Left = w.Failed+w.Left-len(w.Todo), len(w.Todo)
	}
	return w, err
}

// Begin comes before the jobs run. It records the stage in its folder, so that the folder
// alone can tell what is missing, and removes the snapshots that no job needs any more.
func (w Work) Begin(version string) error {
	folder := results.Open(w.Dir, version)
	var err error
	if w.record == nil {
		err = runner.Record(folder, w.Sweep.Grid, w.Plan)
	} else if !w.Judged { // else a later stage's record has its jobs
		err = folder.Plans().Record(w.record())
	}
	if err != nil {
		return err
	}
	snapshot.Tidy(w.Sweep.Catalog, folder, slices.Concat(w.settled, w.Plan.With(w.dropped).Jobs()))
	return nil
}

// Work returns that of the first stage that has any, or else of the last that is decided.
// It passes over the judged stages before the given one.
func (s Schedule) Work(from int, shard plan.Shard, retryFailed bool) (w Work, err error) {
	for stage, err := range s.Stages() {
		if stage.Judged && stage.Index < from {
			continue
		} else if err == nil {
			w, err = stage.Work(shard, retryFailed)
		}
		if err != nil || len(w.Todo) > 0 {
			return w, err
		}
	}
	return w, nil
}
