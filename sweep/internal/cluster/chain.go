package cluster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rlsweep/results"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/order"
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
	q = q.of(t.Sweep, t.Grid)
	others := slices.DeleteFunc(q.workingOn(w), func(array string) bool { return array == t.Array })
	followed := q.ofShard(t.Shard).awaitsAfter(t.Array, max(t.Stage, w.Index+1)) // be it by an earlier attempt, or a rival
	retrying, unfinished := false, stages.Name(w.Index)
	switch {
	case w.Index >= t.Stage && !stages.Steered:
		return w, nil
	case w.Index >= t.Stage:
	case len(others) > 0: // as another shard's
		fmt.Fprintf(t.log, "Array %s still has work of %s, so a later array takes over\n", others[0], unfinished)
		w.Todo, retrying = nil, t.Chain.Retried
	case stages.Steered && !t.Chain.Retried && onlyFailures(w):
		fmt.Fprintf(t.log, "Trying again the %s of %s\n", words.Counted(len(w.Todo), "failed job"), unfinished)
		retrying = true
	default:
		_, err := stages.Current()
		return w, cmp.Or(err, fmt.Errorf("%s cannot start: %s is unfinished, so %s waits; to go on: %s", stages.Name(t.Stage), unfinished, strings.ToLower(stages.Method), t.Again))
	}
	if followed {
		return w, nil
	}
	s := &submission{
		Options: Options{
			Workers: t.Workers, Tasks: t.Chain.Tasks, Throttle: t.Chain.Throttle, Shard: t.Shard, RetryFailed: t.RetryFailed,
			Version: t.version, Command: t.Chain.Command, Out: t.log, Log: t.log,
		},
		sweep: sweep, identity: t.Sweep, runDir: sweep.Dir, schedule: stages, sbatch: t.Chain.Sbatch, maxTasks: t.Chain.MaxTasks, chain: t.Chain,
	}
	s.chain.Retried = retrying
	if err := s.submitLaterStages(ctx, w, append(others, t.Array)); err != nil {
		fmt.Fprintln(t.log, "warning:", err) // this stage can run all the same
	}
	return w, nil
}

func onlyFailures(w schedule.Work) bool {
	folder := results.Open(w.Dir, "")
	return len(w.Todo) > 0 && !slices.ContainsFunc(w.Todo, func(job plan.Job) bool { return folder.State(job.ID, job.Config.Outputs) != results.Failed })
}

// Of returns the queue as one sweep sees it. Another's arrays may hold its jobs, but will decide none of its stages.
func (q Queue) Of(sweep schedule.Sweep) Queue {
	if !q.Chained() {
		return q
	}
	return q.of(sweep.Identity(), sweep.Grid)
}

func (q Queue) of(identity, grid string) Queue {
	return q.awaitingOnly(func(s order.Settings) bool { return s.Sweep == identity || s.Sweep == "" && s.Grid == grid })
}

// ofShard keeps the arrays that cover a shard.
func (q Queue) ofShard(shard plan.Shard) Queue {
	return q.awaitingOnly(func(s order.Settings) bool { return s.Shard == shard || s.Shard.Count <= 1 })
}

func (q Queue) awaitingOnly(keep func(order.Settings) bool) Queue {
	q.awaiting = maps.Clone(q.awaiting)
	maps.DeleteFunc(q.awaiting, func(_ string, s order.Settings) bool { return !keep(s) })
	return q
}

// Chained reports whether an array is waiting to decide a stage.
func (q Queue) Chained() bool { return len(q.awaiting) > 0 }

// Awaits reports whether an array is going to share out all of a stage's jobs.
func (q Queue) Awaits(stage int) bool {
	return q.awaitingOnly(func(s order.Settings) bool { return s.Stage == stage }).Chained()
}

// awaitsAfter reports whether such an array was made after the given one, for a stage up to last.
func (q Queue) awaitsAfter(array string, last int) bool {
	return q.awaitingOnly(func(s order.Settings) bool { return s.Made.After(q.made[array]) && s.Stage <= last }).Chained()
}

// workingOn returns the arrays that must end before a stage can be judged: those that hold its jobs, or are going to.
func (q Queue) workingOn(w schedule.Work) []string {
	arrays := slices.Collect(maps.Keys(q.awaitingOnly(func(s order.Settings) bool { return s.Stage <= w.Index }).awaiting))
	for _, job := range w.Jobs() {
		if array, held := q.holder[job.ID]; held {
			arrays = append(arrays, array)
		}
	}
	slices.Sort(arrays)
	return slices.Compact(arrays)
}
