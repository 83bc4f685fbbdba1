package sweep

import (
	"context"
	"fmt"

	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"
	"rlsweep/sweep/internal/schedule"
)

// runSearch differs from other runs in that it tries failed jobs again, and then does without them.
func (p *Plan) runSearch(ctx context.Context, o RunOptions) error {
	stages := p.sweep.Bound(o.Version).Schedule()
	outlines := stages.Outlines()
	var total runner.Summary
	var findings runner.Findings
	var last schedule.Stage
	for stage, err := range stages.Stages() {
		if unwritable(err) {
			return runner.Refused(fmt.Errorf("%w; choose a run folder that you can write to with --out", err))
		} else if err != nil {
			return err
		}
		last = stage
		w, err := stage.Work(plan.Shard(o.Shard), o.RetryFailed)
		summary, again := w.Summary, o
		if err == nil && len(w.Todo) == 0 {
			err = w.Begin(o.Version)
		}
		for try := 0; try < schedule.Tries && err == nil && len(w.Todo) > 0; try++ {
			fmt.Fprintf(o.Log, "%s of %d: %s\n", stageTitle(stages, stage.Index), len(outlines), []string{outlines[stage.Index].Summary, "the failed jobs again"}[min(try, 1)])
			if summary, err = p.runStage(ctx, stage, &findings, again); err == nil {
				total.Ran, again.RetryFailed = total.Ran+summary.Ran, false
				w, err = stage.Work(plan.Shard(o.Shard), false)
			}
		}
		if err != nil {
			return err
		}
		total.Done, total.Failed = total.Done+summary.Done, total.Failed+summary.Failed
	}
	if last.Index+1 < len(outlines) {
		fmt.Fprintf(o.Out, "%s waits for the other shards. When they have ended, run the same command.\n", stageTitle(stages, last.Index+1))
		return nil
	}
	return p.conclude(ctx, total, o)
}

// excuseFailures lets a search succeed whose only failures were in tuning, where some are to be expected.
func (p *Plan) excuseFailures(failed int, o RunOptions) error {
	last, err := schedule.Current(p.sweep.Schedule())
	if err != nil {
		return err
	}
	w, err := last.Work(plan.Shard(o.Shard), false)
	if err != nil {
		return err
	}
	if unconfirmed := w.Failed + w.Left; unconfirmed > 0 {
		return fmt.Errorf("%s failed after the tuning; for the reasons: %s", words.Counted(unconfirmed, "job"), p.sweep.Command("status"))
	}
	fmt.Fprintf(o.Log, "warning: %s diverged or failed, and the search took each for the worst score; for the reasons: %s\n", words.Counted(failed, "job"), p.sweep.Command("status"))
	return nil
}
