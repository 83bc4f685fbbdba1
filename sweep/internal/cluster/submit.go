// Package cluster runs a sweep through Slurm: it submits an array for each stage, runs
// an array's tasks, and tells what the queue still holds.
//
// Submitting freezes the program, the settings and the jobs in the run folder (package order),
// and queues an array whose tasks each run a share (task.go). Later stages are not decided
// yet, so their arrays wait for the one before, and carry the whole plan. The first task of
// such an array asks package schedule for its stage, and shares that out. In a steered sweep it
// also queues the array after its own (chain.go), so that nothing has to stay on the login node.
//
// The run folder alone says what is done. The queue only says which jobs another array is
// going to run (queue.go), so that the same command can be given at any time.
package cluster

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"rlsweep/results/words"
	"rlsweep/slurm"
	"rlsweep/sweep/internal/order"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"
	"rlsweep/sweep/internal/schedule"
)

// Options say how to run a sweep on Slurm; sweep.SubmitOptions describes them.
type Options struct {
	Workers, Tasks, Throttle int
	Shard                    plan.Shard
	RetryFailed, DryRun      bool
	Version                  string
	Sbatch, Command          []string
	Out, Log                 io.Writer

	// HoldCode comes before anything is decided or queued, and may change the plan's ids.
	HoldCode func(context.Context) error
	// Wait, if set, follows the arrays once they are submitted. again is the command that finishes the sweep.
	Wait func(ctx context.Context, again string) error
}

// submission is a sweep on its way to Slurm.
type submission struct {
	Options
	sweep    schedule.Sweep
	identity string // of the sweep
	runDir   string // absolute, as tasks need it
	schedule schedule.Schedule
	sbatch   slurm.Options
	maxTasks int
	needs    needs
	chain    order.Chain
}

// Submit queues the jobs that are neither done nor queued.
func Submit(ctx context.Context, sweep schedule.Sweep, o Options) error {
	s, err := newSubmission(ctx, sweep, o, nil)
	if err != nil {
		return err
	}
	return s.submit(ctx)
}

// newSubmission lays the grid's slurm block over assumed options, and the user's over both.
func newSubmission(ctx context.Context, sweep schedule.Sweep, o Options, assumed slurm.Options) (s *submission, err error) {
	s = &submission{Options: o, sweep: sweep, identity: sweep.Identity(), needs: needsOf(sweep.Plan)}
	chosen := blockOptions(sweep.Plan.Slurm).Then(sweep.Plan.Slurm.Options).Then(o.Sbatch)
	s.sbatch = assumed.Then(chosen)
	if err := cmp.Or(s.sbatch.Check(), s.provide(chosen)); err != nil {
		return nil, runner.Refused(err)
	}
	var notes []string
	if s.sbatch, notes, err = s.sbatch.UnderEnvironment(os.Environ()); err != nil {
		return nil, runner.Refused(err)
	}
	for _, note := range notes {
		fmt.Fprintln(o.Log, "note:", note)
	}
	if !o.DryRun && !slurm.Installed() {
		return nil, runner.Refused(fmt.Errorf("sbatch is not on the PATH; submit from a cluster's login node, or work here with %s", sweep.Command("run")))
	}
	if s.maxTasks, err = slurm.MaxTasks(ctx); err != nil {
		s.maxTasks = slurm.DefaultMaxTasks
		fmt.Fprintf(o.Log, "warning: taking MaxArraySize to be %d: %v\n", s.maxTasks, err)
	}
	if o.Tasks > s.maxTasks {
		fmt.Fprintf(o.Log, "warning: this cluster takes arrays of at most %s, so each gets more jobs\n", words.Counted(s.maxTasks, "task"))
	}
	s.chain = order.Chain{Sbatch: s.sbatch, Command: o.Command, Variables: slurm.Followed(os.Environ()), Tasks: o.Tasks, Throttle: o.Throttle, MaxTasks: s.maxTasks}
	if o.HoldCode != nil {
		if err := o.HoldCode(ctx); err != nil {
			return nil, err
		}
	}
	if !o.DryRun {
		sweep = sweep.Bound(o.Version)
	}
	sweep.Dir, err = filepath.Abs(sweep.Dir)
	s.runDir, s.schedule = sweep.Dir, sweep.Schedule()
	return s, err
}

func blockOptions(block plan.Slurm) (options slurm.Options) {
	add := func(option, value string) {
		if value != "" {
			options = append(options, option+"="+value)
		}
	}
	add("--partition", block.Partition)
	add("--account", block.Account)
	add("--time", block.Time)
	add("--mem", block.Memory)
	if block.CPUs > 0 {
		add("--cpus-per-task", strconv.Itoa(block.CPUs))
	}
	return options
}

func (s *submission) submit(ctx context.Context) error {
	// The queue comes first: a job that finishes in between then shows in one or both.
	q, err := ReadQueue(ctx, s.runDir)
	if err != nil {
		fmt.Fprintln(s.Log, "warning: cannot tell if this folder has an array queued:", err)
	}
	w, err := s.schedule.Work(0, s.Shard, s.RetryFailed)
	if err != nil {
		return err
	}
	q = q.of(s.identity, s.sweep.Grid)
	steered, own := s.schedule.Steered, q.ofShard(s.Shard)
	awaited := own.Awaits(w.Index) || steered && own.Chained()
	if awaited {
		warnQueued(s.Log, slices.Max(slices.Collect(maps.Keys(own.awaiting))), words.Counted(len(w.Todo), "job"))
		w.Todo = nil
	}
	w.Todo = q.unheld(w.Todo, s.Log)
	fmt.Fprintf(s.Log, "%s: %s, %d done, %d to submit\n", s.stageName(w.Index), words.Counted(w.Done+w.Failed+w.Left, "job"), w.Done, len(w.Todo))
	for _, warning := range w.Superseded() {
		fmt.Fprintln(s.Log, "warning:", warning)
	}
	if w.Failed > 0 {
		fmt.Fprintf(s.Log, "%d diverged, and run again only with --retry-failed\n", w.Failed)
	}

	switch {
	case len(w.Todo) > 0:
		err = s.submitStages(ctx, w, q)
	case !own.Chained() && len(q.workingOn(w)) > 0 && w.Index+1 < len(s.schedule.Outlines): // other arrays have this stage, and none has the next
		err = s.submitLaterStages(ctx, w, q.workingOn(w))
	default:
		if fmt.Fprintln(s.Out, "Nothing to submit."); steered && !awaited && !s.DryRun {
			err = w.Begin(s.Version) // which records the pick
		}
	}
	if err != nil {
		return err
	}
	switch {
	case s.DryRun:
		return nil
	case s.Wait != nil:
		return s.Wait(ctx, slurm.ShellLine(s.Command...))
	}
	fmt.Fprintln(s.Out, "Next:", s.sweep.Command("status"))
	return nil
}

func (s *submission) stageName(index int) string {
	if len(s.schedule.Outlines) > 1 {
		return s.sweep.Plan.Name + ", " + s.schedule.Place(index)
	}
	return s.sweep.Plan.Name
}
