package sweep

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"rlsweep/sweep/internal/cluster"
	"rlsweep/sweep/internal/plan"
)

// SubmitOptions say how to run a plan on Slurm.
type SubmitOptions struct {
	RunOptions          // Workers counts for each task
	Tasks      int      // in an array; 0 chooses by the jobs' cost
	Throttle   int      // the most tasks at once; 0 for no limit
	Sbatch     []string // further arguments for sbatch, which beat the grid's slurm block
	Wait       bool     // until the folder's arrays have ended
	DryRun     bool     // show the sbatch commands, and write nothing
	Command    []string // what the user typed, which logs repeat as the way to finish the sweep
}

func (p *Plan) clusterOptions(o SubmitOptions) cluster.Options {
	o.Out, o.Log = cmp.Or(o.Out, io.Discard), cmp.Or(o.Log, io.Discard)
	options := cluster.Options{
		Workers: o.Workers, Shard: plan.Shard(o.Shard), RetryFailed: o.RetryFailed, Version: o.Version, Out: o.Out, Log: o.Log,
		Tasks: o.Tasks, Throttle: o.Throttle, Sbatch: o.Sbatch, DryRun: o.DryRun, Command: o.Command,
	}
	options.HoldCode = func(ctx context.Context) error {
		p.saveGrid(o.Version)
		return p.holdCode(ctx, o.Version, true, o.Log)
	}
	if o.DryRun {
		options.HoldCode = func(context.Context) error { return p.askAboutCode(o.Log) }
	}
	if o.Wait {
		options.Wait = func(ctx context.Context, again string) error { return p.wait(ctx, again, o.RunOptions) }
	}
	return options
}

// Submit queues the jobs that are neither done nor queued, as one Slurm array,
// or with halving as one for each rung. The tasks run a copy of this program,
// which must therefore be one that calls cli.Main.
func (p *Plan) Submit(ctx context.Context, o SubmitOptions) error {
	return cluster.Submit(ctx, p.sweep, p.clusterOptions(o))
}

// RunBatch does the work of slurm/array.sh, whose arguments are o.Command. In a
// plain Slurm job it submits an array whose tasks get that job's resources. In
// a task of the user's own array it replaces this process by one that runs the
// task's share of all that was left when the array began.
func (p *Plan) RunBatch(ctx context.Context, o SubmitOptions) error {
	return cluster.RunBatch(ctx, p.sweep, p.clusterOptions(o))
}

// RunTask runs this Slurm task's share of the array that was frozen in orderDir.
// At SIGUSR1, the warning of the time limit or of preemption, it stops and
// requeues the task. Of the options it takes Version and Log.
func RunTask(ctx context.Context, orderDir string, catalog Catalog, o RunOptions) error {
	log := cmp.Or(o.Log, io.Discard)
	return cluster.RunTask(ctx, orderDir, plan.Catalog(catalog), o.Version, log, func(runDir string, q cluster.Queue, again string) {
		status, err := folderStatus(runDir, q)
		if err != nil {
			return
		}
		if fmt.Fprintln(log, status.counts()); status.Pending+status.Failed > 0 {
			fmt.Fprintln(log, "To finish:", again)
		}
	})
}
