package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"rlsweep/results"
	"rlsweep/rl"
	"rlsweep/sweep/internal/code"
	"rlsweep/sweep/internal/plan"
)

// signalLag allows for a signal that reaches a job's child before this process,
// as Slurm's can. The child's death is then no failure of the job's.
const signalLag = 200 * time.Millisecond

// one runs a job if it is still to do. An error ends the whole run.
func (r *run) one(ctx context.Context, job plan.Job, t training, place *place) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if id := t.exclusive(job); id != "" {
		release, err := r.awaitTurn(ctx, job, id)
		if err != nil {
			return err
		}
		defer release()
	}
	outputs := job.Config.Outputs
	state := r.folder.State(job.ID, outputs)
	if !toDo(state, r.RetryFailed) {
		r.tracker.skip(job, state)
		return nil
	}
	if err := r.folder.CheckWritable(outputs); err != nil {
		return r.stopped(err)
	}
	a, end := r.begin(ctx, job)
	defer end()
	a.place, a.afresh = place, r.RetryFailed && state == results.Failed
	result, err := a.train(ctx, t)
	attempts := a.Attempts()
	switch changed, isChanged := errors.AsType[code.ChangedError](err); {
	case isChanged:
		r.withheld.add(fmt.Errorf("%w, so the jobs that are left stay pending; undo the edit, or start the sweep again", changed))
		r.tracker.abandon(job)
		return nil
	case err == nil:
		err = keep(job, func() error {
			return r.folder.SaveStream(Stored(job), a.outputs(), result.Result, result.episodes, attempts...)
		})
	case errors.Is(err, rl.ErrDiverged):
		err, result.Episodes = Blame(job, err), slices.Collect(result.episodes)
		r.noteOutcome(job, nil)
		lost := keep(job, func() error { return r.folder.Failures().SaveDiverged(Stored(job), err, result.Result, attempts...) })
		t.tidy(a)
		r.tracker.end(job, errors.Join(err, lost))
		return r.stopIfRecurring(lost)
	case endsWithin(ctx, signalLag):
		r.tracker.abandon(job)
		return ctx.Err()
	}
	if r.noteOutcome(job, err); err == nil {
		t.tidy(a)
		r.tracker.end(job, nil)
		return nil
	}
	r.fail(job, Blame(job, err))
	return r.stopIfRecurring(err)
}

func (r *run) fail(job plan.Job, err error) {
	_ = r.folder.Failures().Save(Stored(job), err) // without its record the job is just as much to do
	r.tracker.end(job, err)
}

func endsWithin(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return true
	case <-time.After(wait):
		return false
	}
}

func (a *attempt) train(ctx context.Context, t training) (result trained, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := a.joinFamily(&a.programs, a.job.Config, a.place); err != nil {
		return trained{}, err
	}
	if a.job.Config.Users.Watched() {
		if err := a.watchCode(t.words(a.job)); err != nil {
			return trained{}, err
		}
		defer func() { err = a.endWatch(t, err) }()
	}
	return t.train(a.programs.Adopt(ctx), a)
}
