package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"rlsweep/rl"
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
	if t.exclusive() {
		if err := r.awaitTurn(ctx, job); err != nil {
			return err
		}
	}
	outputs := job.Config.Outputs
	if state := r.folder.State(job.ID, outputs); !toDo(state, r.RetryFailed) {
		r.tracker.skip(job, state)
		return nil
	}
	if err := r.folder.CheckWritable(outputs); err != nil {
		return r.stopped(err)
	}
	a, end := r.begin(ctx, job)
	defer end()
	a.programs.Defaults, a.programs.Env = place.variables()
	result, err := a.train(a.programs.Adopt(ctx), t)
	attempts := a.Attempts()
	switch {
	case err == nil:
		err = keep(job, func() error { return r.folder.Save(Stored(job), a.outputs(), result, attempts...) })
	case errors.Is(err, rl.ErrDiverged):
		err = Blame(job, err)
		lost := keep(job, func() error { return r.folder.Failures().SaveDiverged(Stored(job), err, result, attempts...) })
		t.tidy(a)
		r.tracker.end(job, errors.Join(err, lost))
		return r.stopIfRecurring(lost)
	case a.Interrupted():
		r.tracker.abandon(job)
		return ctx.Err()
	}
	if err == nil {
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

func (a *attempt) train(ctx context.Context, t training) (_ rl.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return t.train(ctx, a)
}
