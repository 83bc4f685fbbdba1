package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"rlsweep/results"
	"rlsweep/results/words"
	"rlsweep/slurm"
	"rlsweep/sweep/internal/order"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/schedule"
)

// A search may have hundreds of stages, so its arrays form a chain of which two are queued
// at a time. The first task of each decides its batch, and queues the next array.

// submitFollower queues the array that takes over when the given ones have ended.
func (s *submission) submitFollower(ctx context.Context, current int, after []string) error {
	outlines, next := s.schedule.Outlines(), current+1
	if next == len(outlines) {
		return nil
	}
	s.chain.Retried = s.retrying
	_, err := s.submitArray(ctx, next, max(1, outlines[next].Jobs), outlines[next].Seconds, after, func(o order.Order, _ int) error { return o.SavePlan(s.sweep.Plan) })
	if err != nil {
		return fmt.Errorf("%s was not submitted: %w; when the earlier ones have ended, run: %s", schedule.Name(s.schedule, next), err, slurm.ShellLine(s.Command...))
	}
	return nil
}

// takeOver finds the work of an array in a search's chain, and queues the one after it. That work
// is the stage that the array was meant for or, once, the jobs that failed in the one before.
func (t *task) takeOver(ctx context.Context, sweep schedule.Sweep, q Queue) (schedule.Work, error) {
	stages := sweep.Schedule()
	w, err := schedule.From(stages, t.Stage, t.Shard, t.RetryFailed)
	if err != nil {
		return w, err
	}
	retrying := w.Index < t.Stage
	if folder := results.Open(w.Dir, t.version); retrying {
		failed := func(job plan.Job) bool {
			return folder.State(job.ID, job.Config.Outputs) == results.Failed
		}
		if t.Chain.Retried || len(w.Todo) == 0 || len(slices.DeleteFunc(slices.Clone(w.Todo), failed)) > 0 {
			if _, err := schedule.Current(stages); err != nil {
				return w, err
			}
			return w, errors.New(schedule.Name(stages, w.Index) + " is unfinished, so the search waits; to go on: " + t.Again)
		}
		fmt.Fprintf(t.log, "Trying again the %s of %s\n", words.Counted(len(w.Todo), "failed job"), schedule.Name(stages, w.Index))
	}
	if q.awaitsAfter(t.Array) { // an earlier attempt or a rival has queued it
		return w, nil
	}
	s := &submission{
		Options: Options{
			Workers: t.Workers, Tasks: t.Chain.Tasks, Throttle: t.Chain.Throttle, Shard: t.Shard, RetryFailed: t.RetryFailed,
			Version: t.version, Command: t.Chain.Command, Out: t.log, Log: t.log,
		},
		sweep: sweep, runDir: sweep.Dir, schedule: stages, sbatch: t.Chain.Sbatch, maxTasks: t.Chain.MaxTasks, chain: t.Chain, retrying: retrying,
	}
	if err := s.submitFollower(ctx, w.Index, q.Arrays()); err != nil {
		fmt.Fprintln(t.log, "warning:", err) // this stage can run all the same
	}
	return w, nil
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
