package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"rlsweep/rl"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/snapshot"
	"rlsweep/sweep/internal/trainer"
)

// signalLag allows for a signal that reaches a job's child before this process,
// as Slurm's can. The child's death is then no failure of the job's.
const signalLag = 200 * time.Millisecond

// one runs a job if it is still to do. An error ends the whole run.
func (r *run) one(ctx context.Context, job plan.Job, place *place) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := r.awaitTurn(ctx, job); err != nil {
		return err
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
	result, err := a.train(a.programs.Adopt(ctx))
	attempts := a.Attempts()
	switch {
	case err == nil:
		err = keep(job, func() error { return r.folder.Save(Stored(job), a.outputs(), result, attempts...) })
	case errors.Is(err, rl.ErrDiverged):
		err = Blame(job, err)
		lost := keep(job, func() error { return r.folder.Failures().SaveDiverged(Stored(job), err, result, attempts...) })
		a.tidy()
		r.tracker.end(job, errors.Join(err, lost))
		return r.stopIfRecurring(lost)
	case a.Interrupted():
		r.tracker.abandon(job)
		return ctx.Err()
	}
	if err == nil {
		a.tidy()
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

func (a *attempt) train(ctx context.Context) (_ rl.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	setup, err := a.Catalog.Restore(a.job.Config.Params)
	if err != nil {
		return rl.Result{}, err
	}
	if setup.Trainer != nil {
		return a.runTrainer(ctx, setup)
	}
	return a.runSession(ctx, setup.Session)
}

func (a *attempt) runSession(ctx context.Context, session rl.Session) (rl.Result, error) {
	job, outputs := a.job, a.outputs()
	session.Seed, session.CheckpointEvery = job.Seed, outputs.CheckpointEvery
	session.EvalEpisodes, session.EvalEvery, session.EvalEverySteps = outputs.EvalEpisodes, outputs.EvalEvery, outputs.EvalEverySteps
	session.Checkpoint = func(afterEpisodes int, arrays []rl.Array) error {
		return keep(job, func() error { return a.folder.Checkpoints().Save(Stored(job), afterEpisodes, arrays) })
	}
	session.Env = a.bound(session)
	lineage, err := snapshot.Lineage(plan.NewResolver(a.Catalog), job)
	if err != nil {
		return rl.Result{}, err
	}
	a.snapshots = &snapshot.Job{Job: Stored(job), Saving: job.Config.Saving, Lineage: lineage, Folder: a.folder, Run: a}
	result, err := a.snapshots.Train(ctx, session)
	return result, err
}

// tidy removes what was kept for another attempt, once the job's outcome is stored.
func (a *attempt) tidy() {
	if a.snapshots != nil {
		a.snapshots.Finish(int(a.steps.Load()))
	} else {
		trainer.Finish(a.folder, a.job.ID)
	}
}

func (a *attempt) runTrainer(ctx context.Context, setup plan.Setup) (rl.Result, error) {
	job := trainer.Job{Request: setup.Request, Folder: a.folder, Attempt: a}
	job.JobID, job.Seed = a.job.ID, a.job.Seed
	result, err := setup.Trainer.Run(ctx, job)
	if env := setup.Session.Env; env != nil {
		result.Env = env.Spec() // for its threshold of success
	}
	return result, err
}
