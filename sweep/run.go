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
	"syscall"

	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/results/words"
	"rlsweep/slurm"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"
	"rlsweep/sweep/internal/schedule"
)

// bestShown is how many configs a run names at its end.
const bestShown = 5

// ErrRefused marks a run that did not start, since it could not have worked here.
var ErrRefused = runner.ErrRefused

// Shard is one of Count equal shares of a grid's jobs, whatever is done. The zero
// value is all of them.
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
	o.Out, o.Log = cmp.Or(o.Out, io.Discard), cmp.Or(o.Log, io.Discard)
	stages := p.sweep.Bound(o.Version).Schedule()
	var total runner.Summary
	var findings runner.Findings
	defer findings.Close()
	var last schedule.Stage
	for stage, err := range stages.Stages() {
		if err != nil {
			return refuseUnwritable(err)
		}
		summary, err := p.runStage(ctx, stages, stage, &findings, o)
		if err != nil {
			return err
		}
		if last = stage; stage.Dir == p.sweep.Dir { // a short rung's jobs lie elsewhere
			total.Ran, total.Done, total.Failed = total.Ran+summary.Ran, total.Done+summary.Done, total.Failed+summary.Failed
		}
	}
	if last.Index+1 < len(stages.Outlines) {
		return p.explainWait(stages, last, o)
	}
	return p.conclude(ctx, total, o)
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// runStage runs what a stage lacks. In a steered sweep it tries the jobs that fail again.
func (p *Plan) runStage(ctx context.Context, stages schedule.Schedule, stage schedule.Stage, findings *runner.Findings, o RunOptions) (summary runner.Summary, err error) {
	tries, what := 1, stages.Outlines[stage.Index].Summary
	if stages.Steered {
		tries = schedule.Tries
	}
	for range tries {
		w, err := stage.Work(plan.Shard(o.Shard), o.RetryFailed)
		if err != nil {
			return summary, err
		}
		ran := summary.Ran
		if len(w.Todo) == 0 && stages.Steered { // most of whose stages are long done, and not worth a line
			w.Ran = ran
			return w.Summary, refuseUnwritable(w.Begin(o.Version))
		}
		if len(stages.Outlines) > 1 {
			fmt.Fprintf(o.Log, "%s of %d: %s\n", capitalised(stages.Name(stage.Index)), len(stages.Outlines), what)
		}
		if summary, err = p.runWork(ctx, w, findings, o); err != nil {
			return summary, err
		}
		summary.Ran += ran
		what, o.RetryFailed = "the failed jobs again", false
	}
	return summary, nil
}

func (p *Plan) runWork(ctx context.Context, w schedule.Work, findings *runner.Findings, o RunOptions) (runner.Summary, error) {
	todo, before := w.Todo, w.Summary
	jobs := before.Done + before.Failed + before.Left
	for _, warning := range w.Superseded() {
		findings.Say(o.Log, "warning: "+warning)
	}
	if err := runner.CheckAnyFits(todo); err != nil {
		return before, runner.Refused(err)
	}
	if err := w.Begin(o.Version); err != nil {
		return before, refuseUnwritable(err)
	}
	fmt.Fprintf(o.Log, "%s: %s, %d done, %d to run\n", p.sweep.Plan.Name, words.Counted(jobs, "job"), before.Done, len(todo))
	if len(todo) == 0 {
		return before, nil
	}
	// With the longest first, no worker is left with a long job at the end.
	slices.SortStableFunc(todo, func(a, b plan.Job) int { return cmp.Compare(b.Config.Cost.Seconds, a.Config.Cost.Seconds) })
	summary, err := runner.Run(ctx, w.Dir, todo, runner.Options{
		Catalog: p.sweep.Catalog, Version: o.Version, Workers: o.Workers, RetryFailed: o.RetryFailed, Log: o.Log, Findings: findings,
	})
	summary.Done, summary.Failed = summary.Done+before.Done, summary.Failed+before.Failed
	if err != nil {
		fmt.Fprintf(o.Log, "%d of %s done and kept; the same command runs the rest\n", summary.Done, words.Counted(jobs, "job"))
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

// explainWait ends a run that cannot go on from its last stage.
func (p *Plan) explainWait(stages schedule.Schedule, last schedule.Stage, o RunOptions) error {
	w, err := last.Work(plan.Shard(o.Shard), false)
	if err != nil {
		return err
	}
	if len(w.Todo) > 0 && !stages.Steered {
		return fmt.Errorf("%s failed, and %s needs every result of the one before; for the reasons: %s",
			words.Counted(len(w.Todo), "job"), stages.Name(last.Index+1), p.sweep.Command("status"))
	}
	fmt.Fprintf(o.Out, "%s waits for the other shards. When they have ended, run the same command.\n", capitalised(stages.Name(last.Index+1)))
	return nil
}

func (p *Plan) conclude(ctx context.Context, s runner.Summary, o RunOptions) error {
	// Shards may be many, and each would read the whole folder.
	if s.Done > 0 && o.Shard.Count <= 1 {
		ranking, err := rank.Read(ctx, rank.Query{EpisodeLimit: Catalog(p.sweep.Catalog).EpisodeLimit}, results.Open(p.sweep.Dir, o.Version))
		if err != nil {
			return err
		}
		fmt.Fprintln(o.Out, ranking.Text(bestShown))
	}
	fmt.Fprintf(o.Out, "Ran %s; %d of %d are done. The data is in %s\n", words.Counted(s.Ran, "job"), s.Done, s.Done+s.Failed, p.sweep.Dir)
	if s.Done > 0 {
		fmt.Fprintln(o.Out, "Next:", slurm.ShellLine("sweep", "report", p.sweep.Dir))
	}
	if s.Failed == 0 {
		return nil
	}
	return p.judgeFailures(s.Failed, o)
}

// judgeFailures lets a steered sweep succeed whose only failures were before its last stage, where some are to be expected.
func (p *Plan) judgeFailures(failed int, o RunOptions) error {
	stages, reasons := p.sweep.Schedule(), "for the reasons: "+p.sweep.Command("status")
	if !stages.Steered {
		return fmt.Errorf("%s failed; %s\nThe same command tries them again, but those that diverged only with --retry-failed", words.Counted(failed, "job"), reasons)
	}
	w, err := stages.Work(len(stages.Outlines)-1, plan.Shard(o.Shard), false)
	if err != nil {
		return err
	}
	if unconfirmed := w.Failed + w.Left; unconfirmed > 0 {
		return fmt.Errorf("%s failed after the tuning; %s", words.Counted(unconfirmed, "job"), reasons)
	}
	fmt.Fprintf(o.Log, "warning: %s diverged or failed, and %s took each for the worst score; %s\n", words.Counted(failed, "job"), strings.ToLower(stages.Method), reasons)
	return nil
}
