package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"rlsweep/results"
	"rlsweep/slurm"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"
)

// mostRestarts ends a task that is warned again and again, for no known reason, before it can get anywhere.
const mostRestarts = 20

// afterWarning settles what becomes of a task that stopped at SIGUSR1 with the
// given jobs under way. Only a whole time limit without progress counts against them.
func (t *task) afterWarning(ctx context.Context, progressed bool, folder *results.Folder, cut map[plan.Job]time.Time) (requeued bool, err error) {
	switch t.job.WhyWarned(context.WithoutCancel(ctx), time.Since(t.began)) {
	case slurm.Evicted:
		fmt.Fprintf(t.log, "Task %s was preempted or stopped by Slurm, which counts against no job\n", t.Name())
		return true, nil
	case slurm.Preempted: // Slurm may take a task that ends in its grace time as complete
		fmt.Fprintf(t.log, "Task %s is being preempted, and goes back to the queue\n", t.Name())
	case slurm.TimeLimit:
		if t.restarts > 0 && !progressed {
			return false, giveUp(folder, cut)
		}
		fmt.Fprintf(t.log, "The time limit is near, so task %s goes back to the queue\n", t.Name())
	case slurm.Unexplained:
		if t.restarts >= mostRestarts && !progressed {
			return false, errors.New("SIGUSR1 keeps coming long before the time limit, so the task is not requeued again; if you gave sbatch --signal, ask for less notice")
		}
		fmt.Fprintf(t.log, "SIGUSR1 came with no sign that the time limit is near, so task %s goes back to the queue\n", t.Name())
	}
	err = t.requeue(ctx)
	return err == nil, err
}

// giveUp ends a task whose requeue made no progress, as the next would do no better.
func giveUp(folder *results.Folder, cut map[plan.Job]time.Time) error {
	const remedy = "ask for more time (sbatch --time, or time in the grid's slurm block), shorten the run, or let the job resume (snapshot_seconds above 0, or resume: true for your own trainer)"
	errs := []error{fmt.Errorf("no job finished or saved any progress within the time limit, so the task is not requeued again; %s", remedy)}
	for job, began := range cut {
		errs = append(errs,
			fmt.Errorf("job %s (%s, seed %d) was cut after %s", job.ID, job.Config.Label, job.Seed, time.Since(began).Round(time.Second)),
			folder.Failures().Save(runner.Stored(job), runner.Blame(job, errors.New("does not fit in the time limit; "+remedy))))
	}
	return errors.Join(errs...)
}

func (t *task) requeue(ctx context.Context) error {
	err := slurm.Requeue(context.WithoutCancel(ctx), t.Task)
	if err == nil {
		return nil
	}
	select {
	case <-ctx.Done(): // the requeue's own SIGTERM cut scontrol short
		return nil
	case <-time.After(2 * time.Second):
		return fmt.Errorf("the task could not be requeued: %w", err)
	}
}
