package sweep

import (
	"context"
	"errors"
	"fmt"
	"time"

	"rlsweep/results/words"
	"rlsweep/sweep/internal/cluster"
	"rlsweep/sweep/internal/order"
	"rlsweep/sweep/internal/progress"
	"rlsweep/sweep/internal/runner"
	"rlsweep/sweep/internal/schedule"
)

const (
	// Polls slow down as the wait goes on, since everyone shares the scheduler.
	quickestPoll = time.Second
	slowestPoll  = 30 * time.Second
	// A controller that restarts is silent for a while, and its jobs go on.
	longestSilence = 10 * time.Minute
)

// wait follows the folder's arrays until they have ended, and then judges by the
// folder alone, since a task's exit status does not tell what it finished.
func (p *Plan) wait(ctx context.Context, again string, o RunOptions) error {
	first, err := p.status(cluster.Queue{}, o.Shard)
	if err != nil {
		return err
	}
	bar := progress.Start(o.Log, first.Jobs)
	last, err := p.follow(ctx, o.Shard, bar)
	bar.Stop()
	if err != nil {
		fmt.Fprintln(o.Log, "The tasks go on without this command; see", p.sweep.Command("status"))
		return err
	}
	if _, err := p.sweep.Schedule().Current(); errors.Is(err, schedule.ErrStopped) {
		return err
	}
	if left := last.Jobs - last.Done - last.Failed; left > 0 {
		if q, err := cluster.ReadQueue(ctx, p.sweep.Dir); err == nil {
			for _, cause := range q.WhyEnded(ctx) {
				fmt.Fprintln(o.Log, cause)
			}
		}
		return fmt.Errorf("the tasks have ended with %d of %s done, %d failed and %d not run; their logs are in %s\nTo finish: %s",
			last.Done, words.Counted(last.Jobs, "job"), last.Failed, left, order.LogDir(p.sweep.Dir), again)
	}
	return p.conclude(ctx, runner.Summary{Ran: last.Done - first.Done, Done: last.Done, Failed: last.Failed}, o)
}

func (p *Plan) follow(ctx context.Context, shard Shard, bar *progress.Bar) (*Status, error) {
	start, heard := time.Now(), time.Now()
	told, idle := map[string]bool{}, false
	for {
		poll := time.Now()
		q, err := cluster.ReadQueue(ctx, p.sweep.Dir)
		if err != nil && time.Since(heard) > longestSilence {
			return nil, err
		} else if err == nil {
			heard = poll
			status, err := p.status(q, shard)
			if err != nil {
				return nil, err
			}
			bar.Set(status.Done + status.Failed)
			// A search's array may have queued the next, and ended, while the queue was being read.
			if len(status.Arrays) == 0 && (idle || !p.sweep.Schedule().Steered) {
				return status, nil
			}
			idle = len(status.Arrays) == 0
			for _, array := range status.Arrays {
				if line := array.describe(); array.Running == 0 && array.Reason != "" && !told[line] {
					told[line] = true
					bar.Printf("%s\n", line)
				}
			}
		}
		pause := min(max(time.Since(start)/20, quickestPoll), slowestPoll)
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(max(pause, 4*time.Since(poll))): // a huge folder is slow to list
		}
	}
}
