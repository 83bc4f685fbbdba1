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
	if p.sweep.Plan.Search != nil {
		return p.runSearch(ctx, o)
	}
	stages := p.sweep.Schedule()
	outlines := stages.Outlines()
	var summary runner.Summary
	var findings runner.Findings
	var last schedule.Stage
	for stage, err := range stages.Stages() {
		if err != nil {
			return err
		}
		if last = stage; len(outlines) > 1 {
			fmt.Fprintf(o.Log, "%s of %d: %s\n", stageTitle(stages, stage.Index), len(outlines), outlines[stage.Index].Summary)
		}
		if summary, err = p.runStage(ctx, stage, &findings, o); err != nil {
			return err
		}
	}
	if last.Index+1 < len(outlines) {
		return p.explainWait(stages, last, o)
	}
	return p.conclude(ctx, summary, o)
}

// stageTitle is a stage's name at the start of a sentence.
func stageTitle(stages schedule.Schedule, index int) string {
	return capitalised(schedule.Name(stages, index))
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func (p *Plan) runStage(ctx context.Context, stage schedule.Stage, findings *runner.Findings, o RunOptions) (runner.Summary, error) {
	w, err := stage.Work(plan.Shard(o.Shard), o.RetryFailed)
	todo, before := w.Todo, w.Summary
	if err != nil {
		return before, err
	}
	jobs := before.Done + before.Failed + before.Left
	for _, warning := range w.Superseded() {
		findings.Say(o.Log, "warning: "+warning)
	}
	if err := runner.CheckAnyFits(todo); err != nil {
		return before, runner.Refused(err)
	}
	if err := w.Begin(o.Version); unwritable(err) {
		return before, runner.Refused(fmt.Errorf("%w; choose a run folder that you can write to with --out", err))
	} else if err != nil {
		return before, err
	}
	fmt.Fprintf(o.Log, "%s: %s, %d done, %d to run\n", p.sweep.Plan.Name, words.Counted(jobs, "job"), before.Done, len(todo))
	if len(todo) == 0 {
		return before, nil
	}
	// With the longest first, no worker is left with a long job at the end.
	slices.SortStableFunc(todo, func(a, b plan.Job) int { return cmp.Compare(b.Config.Cost.Seconds, a.Config.Cost.Seconds) })
	summary, err := runner.Run(ctx, stage.Dir, todo, runner.Options{
		Catalog: p.sweep.Catalog, Version: o.Version, Workers: o.Workers, RetryFailed: o.RetryFailed, Log: o.Log, Findings: findings,
	})
	summary.Done, summary.Failed = summary.Done+before.Done, summary.Failed+before.Failed
	if err != nil {
		fmt.Fprintf(o.Log, "%d of %s done and kept; the same command runs the rest\n", summary.Done, words.Counted(jobs, "job"))
	}
	return summary, err
}

// unwritable tells a path that can never be written from a disk that is full or failing.
func unwritable(err error) bool {
	causes := []error{fs.ErrPermission, fs.ErrNotExist, fs.ErrExist, syscall.EROFS}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

// explainWait ends a run that cannot go on from its last stage.
func (p *Plan) explainWait(stages schedule.Schedule, last schedule.Stage, o RunOptions) error {
	w, err := last.Work(plan.Shard(o.Shard), false)
	if err != nil {
		return err
	}
	if len(w.Todo) > 0 {
		return fmt.Errorf("%s failed, and %s needs every result of the one before; for the reasons: %s",
			words.Counted(len(w.Todo), "job"), schedule.Name(stages, last.Index+1), p.sweep.Command("status"))
	}
	fmt.Fprintf(o.Out, "%s waits for the other shards. When they have ended, run the same command.\n", stageTitle(stages, last.Index+1))
	return nil
}

func (p *Plan) conclude(ctx context.Context, s runner.Summary, o RunOptions) error {
	// Shards may be many, and each would read the whole folder.
	if s.Done > 0 && o.Shard.Count <= 1 {
		ranking, err := rank.Read(ctx, rank.Query{}, results.Open(p.sweep.Dir, o.Version))
		if err != nil {
			return err
		}
		fmt.Fprintln(o.Out, ranking.Text(bestShown))
	}
	fmt.Fprintf(o.Out, "Ran %s; %d of %d are done. The data is in %s\n", words.Counted(s.Ran, "job"), s.Done, s.Done+s.Failed, p.sweep.Dir)
	if s.Done > 0 {
		fmt.Fprintln(o.Out, "Next:", slurm.ShellLine("sweep", "report", p.sweep.Dir))
	}
	if s.Failed > 0 && p.sweep.Plan.Search != nil {
		return p.excuseFailures(s.Failed, o)
	} else if s.Failed > 0 {
		return fmt.Errorf("%s failed; for the reasons: %s\nThe same command tries them again, but those that diverged only with --retry-failed",
			words.Counted(s.Failed, "job"), p.sweep.Command("status"))
	}
	return nil
}
