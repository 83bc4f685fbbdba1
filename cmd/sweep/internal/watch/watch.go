// Package watch shows a sweep as it runs. It only reads the run folder, and so works
// from any machine that can see it.
//
// Each frame is a status, a forecast from the pace between frames, and a ranking whose jobs are
// remembered from one frame to the next. The pause grows with the time that a frame takes to make.
package watch

import (
	"context"
	"io"
	"slices"
	"time"

	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/sweep"
)

const (
	// Everyone shares a cluster's filesystem and scheduler.
	shortestPause, shortestPauseOnSlurm = 2 * time.Second, 10 * time.Second
	pausePerWork                        = 20

	// idlePatience covers a run that is just starting, or going from one stage to the next.
	idlePatience = 6 * time.Second
	leadersShown = 5
)

// Options say what to watch, and how.
type Options struct {
	Status  func(context.Context) (*sweep.Status, error)
	Catalog sweep.Catalog
	Out     io.Writer
	Once    bool
}

// Run shows one frame after another, until no job is running or queued.
func Run(ctx context.Context, o Options) error {
	query := rank.Query{Memo: new(rank.Memo), EpisodeLimit: o.Catalog.EpisodeLimit}
	display, clock, end := newScreen(o.Out), new(forecast), new(ending)
	for {
		began := time.Now()
		status, err := o.Status(ctx)
		if err != nil {
			return err
		}
		f := frame{status, clock.secondsLeft(status, began), leaders(ctx, query, status.Dir), end.reached(status, began) || o.Once}
		if err := display.show(f); err != nil || f.last {
			return err
		}
		pause := shortestPause
		if len(status.Arrays) > 0 {
			pause = shortestPauseOnSlurm
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(max(pause, min(pausePerWork*time.Since(began), time.Minute))):
		}
	}
}

// ending tells a sweep that is over from one that shows no job just now.
type ending struct {
	idleSince time.Time
	ended     int // jobs, at the last look
}

func (e *ending) reached(s *sweep.Status, now time.Time) bool {
	busy, workLeft := s.Running+s.Queued > 0, s.Pending > 0 || s.MoreStages || s.Jobs == 0
	if busy || s.Attended || s.Done+s.Failed != e.ended || e.idleSince.IsZero() {
		e.idleSince, e.ended = now, s.Done+s.Failed
	}
	if busy {
		e.idleSince = time.Time{} // so that the patience counts from the first idle look, however late
		return false
	}
	return !workLeft || now.Sub(e.idleSince) > idlePatience
}

// leaders ranks the finished jobs: the full runs, or until there are any, the longest rung's.
func leaders(ctx context.Context, query rank.Query, dir string) string {
	rungs, _ := results.Open(dir, "").Rungs() // the status tells of damage
	for _, stage := range slices.Backward(append(rungs, dir)) {
		ranking, err := rank.Read(ctx, query, results.Open(stage, ""))
		if err != nil {
			continue
		}
		heading := "Leaders so far"
		if stage != dir {
			heading += ", in the short runs of " + stage
		}
		return heading + ":\n" + ranking.Text(leadersShown)
	}
	return ""
}
