package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"rlsweep/results/words"
	"rlsweep/slurm"
	"rlsweep/sweep/internal/order"
	"rlsweep/sweep/internal/runner"
	"rlsweep/sweep/internal/schedule"
)

// submitStages submits a stage's work, and the stages after it.
func (s *submission) submitStages(ctx context.Context, w schedule.Work, q Queue) error {
	var seconds float64
	for _, job := range w.Todo {
		seconds += jobSeconds(job)
		if asked := s.sbatch.Memory(); asked > 0 && job.Config.Cost.Bytes > asked {
			return runner.Refused(fmt.Errorf("a job of %s (config %s) needs about %.0f MiB of memory, and each task would get %.0f MiB; ask for more, with a unit, like 4G",
				job.Config.Label, job.Config.ID, job.Config.Cost.Bytes/(1<<20), asked/(1<<20)))
		}
	}
	id, err := s.submitArray(ctx, w.Index, len(w.Todo), seconds, nil, func(o order.Order, tasks int) error {
		indices := make([]int, tasks)
		for i := range indices {
			indices[i] = i
		}
		if err := w.Begin(s.Version); err != nil {
			return err
		}
		return o.ShareOut(ctx, func() (order.Shares, error) { return shareOut(w.Dir, w.Todo, indices), nil })
	})
	if errors.Is(err, slurm.ErrMaybeQueued) {
		return err
	} else if err != nil {
		return runner.Refused(err)
	}
	if err := s.submitLaterStages(ctx, w, append(q.workingOn(w), id)); err != nil {
		return err
	}
	if !s.DryRun {
		fmt.Fprintln(s.Out, "Logs:", order.LogDir(s.sweep.Dir))
	}
	return nil
}

// submitLaterStages chains an array for each stage after the given one, or in a steered sweep for the next
// alone. Their sizes are known now, but not their jobs, so the first task of each shares those out.
func (s *submission) submitLaterStages(ctx context.Context, w schedule.Work, after []string) error {
	current, outlines := w.Index, s.schedule.Outlines
	if s.schedule.Steered {
		outlines = outlines[:min(current+2, len(outlines))]
	}
	for k := current + 1; k < len(outlines); k++ {
		size := w.Ahead(outlines[k])
		id, err := s.submitArray(ctx, k, max(1, size.Jobs), size.Seconds, after, func(o order.Order, _ int) error { return o.SavePlan(s.sweep.Plan) })
		if err != nil {
			return fmt.Errorf("%s was not submitted: %w; when the earlier ones have ended, run: %s", s.schedule.Name(k), err, slurm.ShellLine(s.Command...))
		}
		after = []string{id}
	}
	return nil
}

// submitArray sizes an array, freezes its order with the work that fill adds, and queues it.
func (s *submission) submitArray(ctx context.Context, stage, jobs int, seconds float64, after []string, fill func(o order.Order, tasks int) error) (id string, err error) {
	o := order.At(s.runDir, time.Now(), rand.Text()[:6])
	tasks := cmp.Or(s.Tasks, slurm.Tasks(jobs, seconds, s.jobsAtOnce()))
	array := slurm.Array{
		Name: s.sweep.Plan.Name, Tasks: min(tasks, jobs, s.maxTasks), Throttle: s.Throttle, After: after,
		LogDir: order.LogDir(s.runDir), Script: o.Script(), Options: s.sbatch, Variables: s.chain.Variables,
	}
	summary := fmt.Sprintf("%s in %s", words.Counted(jobs, "job"), words.Counted(array.Tasks, "task"))
	if s.DryRun {
		fmt.Fprintf(s.Out, "# %s: %s\n%s\n", s.stageName(stage), summary, slurm.ShellLine(array.Command()...))
		return strings.ToUpper(strings.ReplaceAll(s.schedule.Name(stage), " ", "")), nil
	}
	if err = errors.Join(os.MkdirAll(array.LogDir, 0o777), fill(o, array.Tasks)); err == nil {
		err = s.freeze(o, stage)
	}
	if err == nil {
		id, err = array.Submit(ctx, s.Log)
	}
	if errors.Is(err, slurm.ErrMaybeQueued) {
		return "", fmt.Errorf("%w, and would run; %s shows whether it is", err, s.sweep.Command("status"))
	} else if err != nil {
		_ = os.RemoveAll(o.Dir) // no task will come for it
		return "", err
	}
	fmt.Fprintf(s.Out, "Submitted array %s (%s): %s\n", id, s.stageName(stage), summary)
	// The tasks do both too, when they start.
	if queued, _ := slurm.Queue(ctx, []string{id}); len(queued) > 0 {
		_ = o.Sign(queued[0])
	}
	_ = o.SaveID(id)
	return id, nil
}

// freeze stores the program, and how the tasks are to run it.
func (s *submission) freeze(o order.Order, stage int) error {
	workDir, err := os.Getwd()
	if err != nil {
		return err
	}
	program, err := order.SaveProgram(s.runDir)
	if err != nil {
		return fmt.Errorf("copying the program for the tasks: %w", err)
	}
	if err := o.SaveScript(slurm.Script(program, "task", o.Dir)); err != nil {
		return err
	}
	return o.SaveSettings(order.Settings{
		Grid: s.sweep.Grid, Sweep: s.identity, WorkDir: workDir, Stage: stage,
		Workers: s.Workers, Shard: s.Shard, RetryFailed: s.RetryFailed,
		Again: slurm.ShellLine("cd", workDir) + " && " + slurm.ShellLine(s.Command...), Made: time.Now(), Chain: s.chain,
	})
}
