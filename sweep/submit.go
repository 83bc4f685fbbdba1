package sweep

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"rlsweep/results"
	"rlsweep/sweep/internal/halving"
	"rlsweep/sweep/internal/order"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"
	"rlsweep/sweep/internal/slurm"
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

// submission is a plan on its way to Slurm.
type submission struct {
	*Plan
	SubmitOptions
	runDir   string // absolute, as tasks need it
	sbatch   slurm.Options
	maxTasks int
}

// Submit queues the jobs that are neither done nor queued, as one Slurm array,
// or with halving as one for each rung. The tasks run a copy of this program,
// which must therefore be one that calls cli.Main.
func (p *Plan) Submit(ctx context.Context, o SubmitOptions) error {
	s, err := p.newSubmission(ctx, o, nil)
	if err != nil {
		return err
	}
	return s.submit(ctx)
}

// newSubmission lays the grid's slurm block over assumed options, and the user's over both.
func (p *Plan) newSubmission(ctx context.Context, o SubmitOptions, assumed slurm.Options) (s *submission, err error) {
	o.Out, o.Log = cmp.Or(o.Out, io.Discard), cmp.Or(o.Log, io.Discard)
	s = &submission{Plan: p, SubmitOptions: o}
	s.sbatch = assumed.Then(blockOptions(p.plan.Slurm)).Then(p.plan.Slurm.Options).Then(o.Sbatch)
	if err := s.sbatch.Check(); err != nil {
		return nil, refused(err)
	}
	if !o.DryRun && !slurm.Installed() {
		return nil, refused(fmt.Errorf("sbatch is not on the PATH; submit from a cluster's login node, or work here with %s", p.command("run")))
	}
	if s.maxTasks, err = slurm.MaxTasks(ctx); err != nil {
		s.maxTasks = slurm.DefaultMaxTasks
		fmt.Fprintf(o.Log, "warning: taking MaxArraySize to be %d: %v\n", s.maxTasks, err)
	}
	if o.Tasks > s.maxTasks {
		fmt.Fprintf(o.Log, "warning: this cluster takes arrays of at most %s, so each gets more jobs\n", counted(s.maxTasks, "task"))
	}
	s.runDir, err = filepath.Abs(p.dir)
	return s, err
}

func refused(err error) error { return fmt.Errorf("%w: %w", ErrRefused, err) }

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
	q, err := readQueue(ctx, s.runDir)
	if err != nil {
		fmt.Fprintln(s.Log, "warning: cannot tell if this folder has an array queued:", err)
	}
	rung, stage, dir, err := halving.Current(s.catalog, s.plan, s.runDir)
	if err != nil {
		return err
	}
	jobs := plan.Shard(s.Shard).Of(stage.Jobs())
	todo, before, err := runner.Pending(results.Open(dir, ""), jobs, s.RetryFailed)
	if err != nil {
		return err
	}
	if array, ok := q.rungs[rung]; ok {
		warnQueued(s.Log, array, counted(len(todo), "job"))
		todo = nil
	}
	todo = q.unheld(todo, s.Log)
	fmt.Fprintf(s.Log, "%s: %s, %d done, %d to submit\n", s.rungName(rung), counted(len(jobs), "job"), before.Done, len(todo))

	if len(todo) == 0 {
		fmt.Fprintln(s.Out, "Nothing to submit.")
	} else if err := s.submitRungs(ctx, rung, stage, dir, todo, q); err != nil {
		return err
	}
	switch {
	case s.DryRun:
		return nil
	case s.Wait:
		return s.wait(ctx)
	}
	fmt.Fprintln(s.Out, "Next:", s.command("status"))
	return nil
}

func (s *submission) rungName(rung int) string {
	if rungs := len(s.plan.Rungs()); rungs > 1 {
		return fmt.Sprintf("%s, rung %d of %d", s.plan.Name, rung+1, rungs)
	}
	return s.plan.Name
}

// submitRungs submits todo, the jobs of the current rung, and the rungs after it.
func (s *submission) submitRungs(ctx context.Context, rung int, stage *plan.Plan, dir string, todo []plan.Job, q queue) error {
	var seconds float64
	for _, job := range todo {
		seconds += jobSeconds(job)
		if asked := s.sbatch.Memory(); asked > 0 && job.Config.Cost.Bytes > asked {
			return refused(fmt.Errorf("a job of %s (config %s) needs about %.0f MiB of memory, and each task would get %.0f MiB; ask for more, with a unit, like 4G",
				job.Config.Label, job.Config.ID, job.Config.Cost.Bytes/(1<<20), asked/(1<<20)))
		}
	}
	id, err := s.submitArray(ctx, rung, len(todo), seconds, nil, func(o order.Order, tasks int) error {
		indices := make([]int, tasks)
		for i := range indices {
			indices[i] = i
		}
		if err := runner.Record(results.Open(dir, s.Version), s.path, stage); err != nil {
			return err
		}
		return o.ShareOut(ctx, func() (order.Shares, error) { return shareOut(dir, todo, indices), nil })
	})
	if err != nil {
		return refused(err)
	}
	if err := s.submitLaterRungs(ctx, rung, append(q.arrays(), id)); err != nil {
		return err
	}
	if !s.DryRun {
		fmt.Fprintln(s.Out, "Logs:", order.LogDir(s.dir))
	}
	return nil
}

// submitLaterRungs chains an array for each rung after the given one. Their sizes
// are known now, but not their jobs, so the first task of each shares those out.
func (s *submission) submitLaterRungs(ctx context.Context, current int, after []string) error {
	var meanSeconds float64
	for i := range s.plan.Configs {
		meanSeconds += secondsOf(&s.plan.Configs[i]) / float64(len(s.plan.Configs))
	}
	rungs := s.plan.Rungs()
	for k := current + 1; k < len(rungs); k++ {
		jobs := rungs[k].Configs * len(s.plan.Seeds)
		seconds := float64(jobs) * meanSeconds * float64(rungs[k].Episodes) / float64(rungs[len(rungs)-1].Episodes)
		id, err := s.submitArray(ctx, k, jobs, seconds, after, func(o order.Order, _ int) error { return o.SavePlan(s.plan) })
		if err != nil {
			return fmt.Errorf("rung %d was not submitted: %w; when the earlier ones have ended, run: %s", k+1, err, slurm.ShellLine(s.Command...))
		}
		after = []string{id}
	}
	return nil
}

// submitArray sizes an array, freezes its order with the work that fill adds, and queues it.
func (s *submission) submitArray(ctx context.Context, rung, jobs int, seconds float64, after []string, fill func(o order.Order, tasks int) error) (id string, err error) {
	o := order.At(s.runDir, time.Now(), rand.Text()[:6])
	tasks := cmp.Or(s.Tasks, slurm.Tasks(jobs, seconds, cmp.Or(s.Workers, s.sbatch.CPUs())))
	array := slurm.Array{
		Name: s.plan.Name, Tasks: min(tasks, jobs, s.maxTasks), Throttle: s.Throttle, After: after,
		LogDir: order.LogDir(s.runDir), Script: o.Script(), Options: s.sbatch,
	}
	summary := fmt.Sprintf("%s in %s", counted(jobs, "job"), counted(array.Tasks, "task"))
	if s.DryRun {
		fmt.Fprintf(s.Out, "# %s: %s\n%s\n", s.rungName(rung), summary, slurm.ShellLine(array.Command()...))
		return fmt.Sprintf("RUNG%d", rung+1), nil
	}
	if err = errors.Join(os.MkdirAll(array.LogDir, 0o777), fill(o, array.Tasks)); err == nil {
		err = s.freeze(o, rung)
	}
	if err == nil {
		id, err = array.Submit(ctx, s.Log)
	}
	if err != nil {
		_ = os.RemoveAll(o.Dir) // an order without an id is never read
		return "", err
	}
	fmt.Fprintf(s.Out, "Submitted array %s (%s): %s\n", id, s.rungName(rung), summary)
	_ = o.SaveID(id) // its tasks do so too, when they start
	return id, nil
}

// freeze stores the program, and how the tasks are to run it.
func (s *submission) freeze(o order.Order, rung int) error {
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
		Grid: s.path, WorkDir: workDir, Rung: rung,
		Workers: s.Workers, Shard: plan.Shard(s.Shard), RetryFailed: s.RetryFailed,
		Again: slurm.ShellLine("cd", workDir) + " && " + slurm.ShellLine(s.Command...), Made: time.Now(),
	})
}
