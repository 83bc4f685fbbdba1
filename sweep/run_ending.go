package sweep

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/results/words"
	"rlsweep/slurm"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"
	"rlsweep/sweep/internal/schedule"
)

const (
	// bestShown is how many configs a run names at its end.
	bestShown = 5
	// quicklyRanked is how many jobs are read for that by a run that found nothing to do.
	quicklyRanked = 1000
)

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
	next, folder := "report", results.Open(p.sweep.Dir, o.Version)
	if s.Ran == 0 && s.Done > quicklyRanked {
		next = "best"
	} else if s.Done > 0 && o.Shard.Count <= 1 {
		runtime.GC() // the jobs' garbage would leave no gaps large enough for a long job's columns
		ranking, err := rank.Read(ctx, rank.Query{EpisodeLimit: p.sweep.Catalog.EpisodeLimit}, folder)
		if err != nil {
			return err
		}
		fmt.Fprintln(o.Out, ranking.Text(bestShown)+RaceAdvice(folder, ranking))
	}
	fmt.Fprintf(o.Out, "Ran %s; %d of %d are done. The data is in %s\n", words.Counted(s.Ran, "job"), s.Done, s.Done+s.Failed, p.sweep.Dir)
	if s.Done > 0 {
		fmt.Fprintln(o.Out, "Next:", slurm.ShellLine("sweep", next, p.sweep.Dir))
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
