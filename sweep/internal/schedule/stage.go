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
	Sweep   Sweep
	Index   int
	Plan    *plan.Plan
	Dir     string // the folder of its results
	Summary string // in place of its outline's, if set

	Judged bool // the stage after it is decided
	Spared bool // and the sweep does without its jobs that failed

	entrants, left int                 // of a race's configs, those that began and those that are still in
	dropped        []plan.Config       // by the decision that led to it
	jobs           []plan.Job          // if not all of Plan's
	record         func() results.Plan // in place of Plan
}

// Jobs returns the stage's jobs, in order.
func (s Stage) Jobs() []plan.Job {
	if s.jobs != nil {
		return s.jobs
	}
	return s.Plan.Jobs()
}

// Ahead sizes a later stage, by what is known at this one.
func (s Stage) Ahead(o Outline) Outline {
	if s.entrants > 0 {
		o.Jobs, o.Seconds = o.Jobs*s.left/s.entrants, o.Seconds*float64(s.left)/float64(s.entrants)
	}
	return o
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
	if w.record == nil {
		w.record = w.wholePlan
	} else if w.Judged { // a later stage's record has its jobs
		w.record = nil
	}
	if w.record != nil {
		if err := folder.Plans().Record(w.record()); err != nil {
			return err
		}
	}
	snapshot.Tidy(w.Sweep.Catalog, folder, slices.Concat(w.settled, w.Plan.With(w.dropped).Jobs()))
	return nil
}

func (s Stage) wholePlan() results.Plan {
	r := s.Sweep.newRecord()
	r.Configs = make([]results.PlannedConfig, len(s.Plan.Configs))
	for i := range s.Plan.Configs {
		r.Configs[i] = r.planned(&s.Plan.Configs[i])
	}
	if s.Dir != s.Sweep.Dir {
		r.Scoring = nil // which is for full runs
	}
	return r.Plan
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
