package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"rlsweep/results"
	"rlsweep/results/words"
	"rlsweep/slurm"
	"rlsweep/sweep/grid"
	"rlsweep/sweep/internal/order"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"
	"rlsweep/sweep/internal/schedule"
)

// lastFew is how many of an array's tasks, at its end, count the whole folder.
// If each did, a large array would list it thousands of times.
const lastFew = 8

// task is one attempt of one task of an array.
type task struct {
	slurm.Task
	order.Settings
	order    order.Order
	job      slurm.Job // as it was when the attempt began
	began    time.Time
	restarts int
	catalog  plan.Catalog
	version  string
	log      io.Writer
}

// Tally says what remains of a whole sweep, and with which command to finish it.
type Tally func(runDir string, q Queue, again string)

// RunTask runs this Slurm task's share of the array that was frozen in orderDir, and
// calls tally if the array is near its end.
func RunTask(ctx context.Context, orderDir string, catalog plan.Catalog, version string, log io.Writer, tally Tally) (err error) {
	untilWarned, release := signal.NotifyContext(ctx, syscall.SIGUSR1)
	defer release()

	t := &task{order: order.Order{Dir: orderDir}, catalog: catalog, version: version, log: log}
	if t.Task, t.restarts, err = slurm.CurrentTask(); err != nil {
		return runner.Refused(err)
	}
	if t.Settings, err = t.order.Settings(); err != nil {
		return err
	}
	if err := errors.Join(t.askSlurm(ctx), t.order.SaveID(t.Array), os.Chdir(t.WorkDir)); err != nil {
		return err
	}
	requeued, err := t.run(ctx, untilWarned)
	if !requeued {
		t.tallyIfLast(ctx, tally)
	}
	return err
}

func (t *task) run(ctx, untilWarned context.Context) (requeued bool, err error) {
	if err := t.order.ShareOut(ctx, func() (order.Shares, error) { return t.divide(ctx) }); err != nil {
		return false, err
	}
	share, err := t.order.Share(t.Index)
	if err != nil {
		return false, err
	}
	folder := results.Open(share.Dir, t.version)
	todo := t.unsettled(folder, share.Jobs)
	// Said first, since a task that is killed gets no last word.
	fmt.Fprintf(t.log, "Task %s has %s, %d to run. What any task leaves undone shows in: %s\nand is finished by: %s\n",
		t.Name(), words.Counted(len(share.Jobs), "job"), len(todo), slurm.ShellLine("sweep", "status", t.order.RunDir()), t.Again)
	if len(todo) == 0 {
		return false, nil
	}
	if t.restarts > 0 {
		slices.Reverse(todo) // cheapest first, so that a job too long for the limit holds up no other
	}
	o, err := t.runJobs(untilWarned, folder, todo)
	left := t.unsettled(folder, todo)
	fmt.Fprintf(t.log, "Task %s finished %s, and leaves %d\n", t.Name(), words.Counted(len(todo)-len(left), "job"), len(left))

	if warned := errors.Is(err, context.Canceled) && ctx.Err() == nil; !warned {
		return false, err
	}
	return t.afterWarning(ctx, o.advanced || len(left) < len(todo), folder, o.cut)
}

// askSlurm learns what the task was given, where its variables may be the submitting shell's.
func (t *task) askSlurm(ctx context.Context) (err error) {
	t.began = time.Now()
	if t.job, err = slurm.CurrentJob(ctx); err != nil {
		fmt.Fprintln(t.log, "warning: taking the task's CPUs and memory from its variables:", err)
		return nil
	}
	t.restarts = t.job.Restarts
	if nodes := t.job.Nodes(); nodes > 1 {
		fmt.Fprintf(t.log, "warning: task %s has %d nodes, and uses only the first; ask for --nodes=1\n", t.Name(), nodes)
	}
	return errors.Join(t.job.CorrectEnvironment(), t.order.Sign(t.job.Task))
}

// divide shares what is left of the order's stage among the array's tasks, as the
// queue has them. No variable tells those of an array such as 2,5,7.
func (t *task) divide(ctx context.Context) (order.Shares, error) {
	q, err := ReadQueue(ctx, t.order.RunDir())
	if err != nil {
		return nil, err
	}
	whole, err := t.order.Plan()
	if err != nil {
		return nil, err
	}
	if err := grid.Thaw(whole, t.catalog); err != nil {
		return nil, err
	}
	w, err := t.takeOver(ctx, schedule.Sweep{Plan: whole, Catalog: t.catalog, Dir: t.order.RunDir(), Grid: t.Grid}.Bound(t.version), q)
	if err != nil {
		return nil, err
	}
	for _, warning := range w.Superseded() {
		fmt.Fprintln(t.log, "warning:", warning)
	}
	indices := q.indices(t.Array)
	if !slices.Contains(indices, t.Index) {
		return nil, fmt.Errorf("squeue does not show task %s", t.Name())
	}
	maps.DeleteFunc(q.holder, func(_, array string) bool { return array == t.Array }) // if a rival has just shared out
	return shareOut(w.Dir, q.unheld(w.Todo, t.log), indices), w.Begin(t.version)
}

// unsettled returns the jobs that this array has yet to finish. With RetryFailed
// a diverged job gets one more try, not one for each requeue.
func (t *task) unsettled(folder *results.Folder, jobs []plan.Job) []plan.Job {
	return slices.DeleteFunc(slices.Clone(jobs), func(job plan.Job) bool {
		state := folder.State(job.ID, job.Config.Outputs)
		if state != results.Diverged || !t.RetryFailed {
			return state == results.Done || state == results.Diverged
		}
		failure, err := folder.Failures().Read(job.ID)
		return err == nil && failure.Since(t.Array, t.Made)
	})
}

// outcome is how far an attempt's jobs got, beyond those that it finished.
type outcome struct {
	cut      map[plan.Job]time.Time // when each began that was under way at the end
	advanced bool                   // one saved more than it ever had
}

func (t *task) runJobs(ctx context.Context, folder *results.Folder, jobs []plan.Job) (o outcome, err error) {
	o.cut = map[plan.Job]time.Time{}
	summary, err := runner.Run(ctx, folder.Dir(), jobs, runner.Options{
		Catalog: t.catalog, Version: t.version, Workers: t.Workers, RetryFailed: t.RetryFailed, Log: t.log,
		Started:  func(job plan.Job) { o.cut[job] = time.Now() },
		Advanced: func(plan.Job) { o.advanced = true },
		Ended:    func(job plan.Job) { delete(o.cut, job) },
	})
	if err == nil && summary.Failed > 0 {
		err = fmt.Errorf("%s failed", words.Counted(summary.Failed, "job"))
	}
	return o, err
}

func (t *task) tallyIfLast(ctx context.Context, tally Tally) {
	if tasks, err := slurm.Queue(ctx, []string{t.Array}); err != nil || len(tasks) > lastFew {
		return
	}
	if q, err := ReadQueue(ctx, t.order.RunDir(), t.Name()); err == nil {
		tally(t.order.RunDir(), q, t.Again)
	}
}
