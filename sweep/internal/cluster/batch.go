package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"rlsweep/slurm"
	"rlsweep/sweep/internal/order"
	"rlsweep/sweep/internal/runner"
	"rlsweep/sweep/internal/schedule"
)

// RunBatch does the work of slurm/array.sh; see sweep.Plan.RunBatch.
func RunBatch(ctx context.Context, sweep schedule.Sweep, o Options) error {
	job, err := slurm.CurrentJob(ctx)
	if errors.Is(err, slurm.ErrOutside) {
		return runner.Refused(errors.New("this script is for sbatch: sbatch slurm/array.sh GRID"))
	} else if err != nil {
		return err
	}
	if note := slurm.ExportNote(); note != "" {
		fmt.Fprintln(o.Log, "warning:", note)
	}
	if job.Task.Array == "" {
		s, err := inherit(ctx, sweep, job, o)
		if err != nil {
			return err
		}
		fmt.Fprintln(s.Log, "Options for each task:", slurm.ShellLine(s.sbatch...))
		return s.submit(ctx)
	}
	own, err := orderOf(sweep.Dir, job)
	if err != nil {
		return err
	}
	if err := own.Prepare(ctx, func() error { return adopt(ctx, sweep, job, own, o) }); err != nil {
		return err
	}
	signal.Ignore(syscall.SIGUSR1) // which would kill the shell that comes between
	return syscall.Exec("/bin/sh", []string{"sh", own.Script()}, os.Environ())
}

// inherit prepares to submit arrays with a job's resources.
func inherit(ctx context.Context, sweep schedule.Sweep, job slurm.Job, o Options) (*submission, error) {
	request, err := job.Request(ctx)
	if err != nil {
		return nil, err
	}
	if job.Task.Array == "" || len(sweep.Schedule().Outlines) > 1 {
		fmt.Fprintf(o.Log, "Not passed on to the arrays that this job submits (sweep submit passes on everything): %s\n", strings.Join(request.Lost, "; "))
	}
	if err := os.Unsetenv("SBATCH_CLUSTERS"); err != nil { // it has brought this job to the cluster that it meant
		return nil, err
	}
	o.Sbatch, o.Throttle = request.Chosen, cmp.Or(o.Throttle, job.Throttle)
	o.Command = slices.Concat([]string{"sbatch"}, request.Chosen, []string{job.Script(o.Command)}, o.Command)
	return newSubmission(ctx, sweep, o, request.Assumed)
}

// orderOf finds the order that all the tasks of a user's array share.
func orderOf(dir string, job slurm.Job) (order.Order, error) {
	runDir, err := filepath.Abs(dir)
	if err != nil {
		return order.Order{}, err
	}
	if job.Restarts > 0 { // and so has lost the array's time of submission
		orders, err := order.Submitted(runDir)
		if own, ok := orders[job.Task.Array]; ok || err != nil {
			return own, err
		}
	}
	return order.At(runDir, time.Unix(job.Submitted, 0), job.Task.Array), nil
}

// adopt makes a user's array one of the folder's own, for the stage that is under way.
func adopt(ctx context.Context, sweep schedule.Sweep, job slurm.Job, own order.Order, o Options) error {
	s, err := inherit(ctx, sweep, job, o)
	if err != nil {
		return err
	}
	w, err := s.schedule.Work(0, s.Shard, s.RetryFailed)
	if err != nil {
		return err
	}
	if err := own.SavePlan(sweep.Plan); err != nil {
		return err
	}
	if err := s.freeze(own, w.Index); err != nil {
		return err
	}
	if s.schedule.Steered { // whose first task queues the next array
		return nil
	}
	if err := s.submitLaterStages(ctx, w, []string{job.Task.Array}); err != nil {
		fmt.Fprintln(s.Log, "warning:", err) // this stage can run all the same
	}
	return nil
}
