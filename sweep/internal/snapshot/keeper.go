package snapshot

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"rlsweep/results"
	"rlsweep/rl"
	"rlsweep/sweep/internal/activity"
	"rlsweep/sweep/internal/plan"
)

// RoundGrace is how long a round of training may go on after the job is told to stop.
// The state in the middle of one cannot be saved.
const RoundGrace = time.Second

// Job is a job whose session is to be kept, and the run that it is part of.
type Job struct {
	results.Job
	plan.Saving
	Lineage string
	Folder  *results.Folder
	Run     activity.Follower
}

// keeper is the [rl.Keeper] of a job.
type keeper struct {
	Job
	stopped context.Context    // the run's
	release context.CancelFunc // ends the session's own context
	timer   *time.Timer
	due     atomic.Bool

	saved, furthest int // steps and evaluation episodes
}

// Train runs the session from the furthest snapshot that serves it, or else from the start.
// When ctx ends it saves the session, and returns.
func (j Job) Train(ctx context.Context, session rl.Session) (rl.Result, error) {
	own, release := context.WithCancel(context.WithoutCancel(ctx))
	defer release()
	k := &keeper{Job: j, stopped: ctx, release: release}
	defer context.AfterFunc(ctx, func() {
		k.due.Store(true)
		time.AfterFunc(RoundGrace, release)
	})()
	if j.Seconds > 0 {
		k.timer = time.AfterFunc(k.period(), func() { k.due.Store(true) })
		defer k.timer.Stop()
	}
	session.Keeper = k
	return k.resume(own, session)
}

func (k *keeper) period() time.Duration { return time.Duration(k.Seconds * float64(time.Second)) }

func (k *keeper) Ended(e rl.Episode) { k.Run.Ended(e) }

func (k *keeper) Due(steps int) bool {
	k.Run.Stepped(steps)
	return k.due.Load()
}

func (k *keeper) Keep(s rl.Snapshot) {
	if k.Run.Stepped(s.Steps); s.Occasion == rl.Parting {
		k.keepForLonger(s)
		return
	}
	k.due.Store(false)
	stopping := k.stopped.Err() != nil // after the store, which might else hide a stop
	if k.timer != nil && s.Usable {
		wanted := s.Occasion == rl.Due || k.Run.Interrupted()
		if reached := s.Steps + s.Evaluated; wanted && reached > k.saved && k.save(k.ID, s) {
			k.saved = reached
		}
		k.timer.Reset(k.period())
	}
	if stopping {
		k.release()
	}
}

func (k *keeper) keepForLonger(s rl.Snapshot) {
	if k.Promoted && k.Seconds > 0 {
		k.saveUnlessBehind(k.Lineage+rungExt, s)
	}
	if k.Saving.Keep {
		k.saveUnlessBehind(k.Lineage+keptExt, s)
	}
}

func (k *keeper) saveUnlessBehind(name string, s rl.Snapshot) {
	if peek(k.Folder.Snapshots().Path(name)).Steps <= s.Steps {
		k.save(name, s)
	}
}

func (k *keeper) save(name string, s rl.Snapshot) (ok bool) {
	done, furthest := k.Run.Saving(), max(k.furthest, s.Steps+s.Evaluated)
	h := header{k.Lineage, k.ID, k.Folder.Stage(), s.Episodes, s.Steps, furthest, k.Run.Attempts()}
	err := k.Folder.Snapshots().Save(name, func(w io.Writer) error {
		if err := h.write(w); err != nil {
			return err
		}
		return s.Write(w)
	})
	further := err == nil && s.Usable && furthest > k.furthest
	if done(further); further {
		k.furthest = furthest
	} else if err != nil {
		k.Run.Note(fmt.Sprintf("goes on without saving its snapshot: %v", withoutPath(err)))
	}
	return err == nil
}
