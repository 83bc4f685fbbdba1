package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"rlsweep/results"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/schedule"
)

// takeOver finds the work of an array whose stage was not decided when it was queued. In a steered sweep
// it queues the next array too, and its work may, once, be the jobs that failed in the stage before.
func (t *task) takeOver(ctx context.Context, sweep schedule.Sweep, q Queue) (schedule.Work, error) {
	stages := sweep.Schedule()
	w, err := stages.Work(t.Stage, t.Shard, t.RetryFailed)
	if err != nil {
		return w, err
	}
	retrying := w.Index < t.Stage
	if retrying && (!stages.Steered || t.Chain.Retried || !onlyFailures(w)) {
		if _, err := stages.Current(); err != nil {
			return w, err
		}
		return w, fmt.Errorf("%s cannot start: %s is unfinished, so %s waits; to go on: %s", stages.Name(t.Stage), stages.Name(w.Index), strings.ToLower(stages.Method), t.Again)
	} else if retrying {
		fmt.Fprintf(t.log, "Trying again the %s of %s\n", words.Counted(len(w.Todo), "failed job"), stages.Name(w.Index))
	}
	if !stages.Steered || q.awaitsAfter(t.Array) { // the next array is queued, be it by an earlier attempt or a rival
		return w, nil
	}
	t.Chain.Retried = retrying
	s := &submission{
		Options: Options{
			Workers: t.Workers, Tasks: t.Chain.Tasks, Throttle: t.Chain.Throttle, Shard: t.Shard, RetryFailed: t.RetryFailed,
			Version: t.version, Command: t.Chain.Command, Out: t.log, Log: t.log,
		},
		sweep: sweep, runDir: sweep.Dir, schedule: stages, sbatch: t.Chain.Sbatch, maxTasks: t.Chain.MaxTasks, chain: t.Chain,
	}
	if err := s.submitLaterStages(ctx, w.Index, q.Arrays()); err != nil {
		fmt.Fprintln(t.log, "warning:", err) // this stage can run all the same
	}
	return w, nil
}

func onlyFailures(w schedule.Work) bool {
	folder := results.Open(w.Dir, "")
	return len(w.Todo) > 0 && !slices.ContainsFunc(w.Todo, func(job plan.Job) bool { return folder.State(job.ID, job.Config.Outputs) != results.Failed })
}

// Chained reports whether an array is waiting to decide a stage.
func (q Queue) Chained() bool { return len(q.stages) > 0 }

// awaitsAfter reports whether such an array was made after the given one.
func (q Queue) awaitsAfter(array string) bool {
	for _, other := range q.stages {
		if q.made[other].After(q.made[array]) {
			return true
		}
	}
	return false
}
