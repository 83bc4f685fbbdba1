package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"rlsweep/results"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/activity"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"
	"rlsweep/sweep/internal/schedule"
)

// ErrRefused marks a run that did not start, since it could not have worked here.
var ErrRefused = runner.ErrRefused

// Shard is one of Count equal shares of a grid's jobs, whatever is done. The zero
// value is all of them. It is a type apart from plan's, which is stored as a JSON object, not as text.
type Shard struct {
	Index, Count int
}

// UnmarshalText reads I/N, where I counts from 0.
func (s *Shard) UnmarshalText(text []byte) error {
	left, right, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.Atoi(left)
	count, countErr := strconv.Atoi(right)
	if indexErr != nil || countErr != nil || index < 0 || index >= count {
		return fmt.Errorf("%q is not a shard; write I/N with I from 0 to N-1, like 0/3, 1/3 and 2/3", text)
	}
	*s = Shard{index, count}
	return nil
}

// RunOptions say how to run a plan on this machine.
type RunOptions struct {
	Workers     int // 0 for the CPUs that the process was given
	Shard       Shard
	RetryFailed bool      // run diverged jobs again too
	Version     string    // of the program, which the files record
	Out, Log    io.Writer // for the closing summary, and for progress; nil discards
}

// Run runs the jobs that the run folder lacks. It returns an error if any job
// has failed, once the others have run, and ctx's error soon after ctx ends.
func (p *Plan) Run(ctx context.Context, o RunOptions) error {
	defer runner.LimitGarbage()() // deciding and ranking read whole jobs too
	o.Out, o.Log = cmp.Or(o.Out, io.Discard), cmp.Or(o.Log, io.Discard)
	if err := p.holdCode(ctx, o.Version, false, o.Log); err != nil {
		return err
	}
	r := &localRun{RunOptions: o, stages: p.sweep.Bound(o.Version).Schedule(), folder: results.Open(p.sweep.Dir, o.Version)}
	r.saveGrid = sync.OnceFunc(func() { p.saveGrid(o.Version) })
	defer r.findings.Close()
	total, last, err := r.runStages(ctx)
	if err := cmp.Or(r.folder.CheckAnchor(), err); err != nil {
		return err
	}
	if last.Index+1 < len(r.stages.Outlines) {
		return p.explainWait(r.stages, last, o)
	}
	return p.conclude(ctx, total, o)
}

// localRun is a sweep that is being run on this machine.
type localRun struct {
	saveGrid func()
	RunOptions
	stages   schedule.Schedule
	folder   *results.Folder
	findings runner.Findings
	leave    func() // nil until a stage has begun; see begin
}

func (r *localRun) runStages(ctx context.Context) (total runner.Summary, last schedule.Stage, err error) {
	defer func() {
		if r.leave != nil {
			r.leave()
		}
	}()
	for stage, err := range r.stages.Stages() {
		if err := cmp.Or(r.folder.CheckAnchor(), refuseUnwritable(err)); err != nil {
			return total, last, err
		}
		summary, err := r.runStage(ctx, stage)
		if err != nil {
			return total, last, err
		}
		if last = stage; stage.Dir == r.stages.Dir {
			total.Ran, total.Done, total.Failed = total.Ran+summary.Ran, total.Done+summary.Done, total.Failed+summary.Failed
		} else if w, err := stage.Work(plan.Shard(r.Shard), false); err == nil {
			total.Failed += w.Left // which halving may go on without, though they are still to do
		}
	}
	return total, last, nil
}

// begin records a stage. From the first on, the run holds on to its folder, and shows that it is alive even between stages.
func (r *localRun) begin(w schedule.Work) error {
	if err := w.Begin(r.Version); err != nil || r.leave != nil {
		return refuseUnwritable(err)
	}
	release, presence := r.folder.Anchor(), activity.Start(r.stages.Dir)
	r.leave = func() {
		presence.Close()
		release()
	}
	return nil
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// runStage runs what a stage lacks. In a steered sweep it tries the jobs that fail again.
func (r *localRun) runStage(ctx context.Context, stage schedule.Stage) (summary runner.Summary, err error) {
	stages, retryFailed := r.stages, r.RetryFailed
	tries, what := 1, cmp.Or(stage.Summary, stages.Outlines[stage.Index].Summary)
	if stages.Steered {
		tries = schedule.Tries
	}
	for range tries {
		w, err := stage.Work(plan.Shard(r.Shard), retryFailed)
		if err != nil {
			return summary, err
		}
		ran := summary.Ran
		if len(w.Todo) == 0 && stages.Steered { // most of whose stages are long done, and not worth a line
			w.Ran = ran
			return w.Summary, r.begin(w)
		}
		if len(stages.Outlines) > 1 {
			fmt.Fprintf(r.Log, "%s: %s\n", capitalised(stages.Place(stage.Index)), what)
		}
		if summary, err = r.runWork(ctx, w, retryFailed); err != nil {
			return summary, err
		}
		summary.Ran += ran
		what, retryFailed = "the failed jobs again", false
	}
	return summary, nil
}

func (r *localRun) runWork(ctx context.Context, w schedule.Work, retryFailed bool) (runner.Summary, error) {
	todo, before := w.Todo, w.Summary
	jobs := before.Done + before.Failed + before.Left
	for _, warning := range w.Superseded() {
		r.findings.Say(r.Log, "warning: "+warning)
	}
	if err := runner.CheckAnyFits(todo); err != nil {
		return before, runner.Refused(err)
	}
	if err := r.begin(w); err != nil {
		return before, err
	}
	r.saveGrid()
	fmt.Fprintf(r.Log, "%s: %s, %d done, %d to run\n", r.stages.Plan.Name, words.Counted(jobs, "job"), before.Done, len(todo))
	if len(todo) == 0 {
		return before, nil
	}
	// With the longest first, no worker is left with a long job at the end.
	slices.SortStableFunc(todo, func(a, b plan.Job) int { return cmp.Compare(b.Config.Cost.Seconds, a.Config.Cost.Seconds) })
	summary, err := runner.Run(ctx, w.Dir, todo, runner.Options{
		Catalog: r.stages.Catalog, Version: r.Version, Workers: r.Workers, RetryFailed: retryFailed, Log: r.Log, Findings: &r.findings,
	})
	summary.Done, summary.Failed = summary.Done+before.Done, summary.Failed+before.Failed
	if err != nil {
		fmt.Fprintf(r.Log, "%d of %s done and kept; the same command runs the rest\n", summary.Done, words.Counted(jobs, "job"))
	}
	return summary, err
}

// refuseUnwritable tells a path that can never be written from a disk that is full or failing.
func refuseUnwritable(err error) error {
	for _, cause := range []error{fs.ErrPermission, fs.ErrNotExist, fs.ErrExist, syscall.EROFS} {
		if errors.Is(err, cause) {
			return runner.Refused(fmt.Errorf("%w; choose a run folder that you can write to with --out", err))
		}
	}
	return err
}
