package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"rlsweep/results"
	"rlsweep/rl"
	"rlsweep/sweep/internal/activity"
	"rlsweep/sweep/internal/child"
	"rlsweep/sweep/internal/code"
	"rlsweep/sweep/internal/plan"
)

// recentEpisodes is how many make a running job's recent return, as they make its score.
const recentEpisodes = 20

// attempt is this process's go at a job. It follows how far the job has come, and
// what that has cost. Only Progress may be called from other goroutines than the job's.
type attempt struct {
	*run
	id       string
	job      plan.Job
	stopped  context.Context
	log      *jobLog
	programs child.Family
	place    *place
	use      *code.Use // nil if it runs no code of the user's
	afresh   bool      // its program runs again, even if only reading has failed
	began    time.Time
	cpuStart float64
	earlier  []results.Attempt
	resuming bool // and the first step has yet to show that the snapshot served

	steps      atomic.Int64
	mu         sync.Mutex
	episodes   int
	returns    [recentEpisodes]float64
	shareFirst float64 // of the job, that earlier attempts had done
}

// begin ties the goroutine to its thread until end, so that the thread's CPU time is the job's.
func (r *run) begin(ctx context.Context, job plan.Job) (a *attempt, end func()) {
	runtime.LockOSThread()
	a = &attempt{run: r, id: rand.Text()[:12], job: job, stopped: ctx, log: newJobLog(r.folder, job.ID), began: time.Now(), cpuStart: threadSeconds()}
	a.programs.Log = a.log
	r.tracker.begin(job, a.Progress)
	return a, func() {
		a.log.Flush()
		runtime.UnlockOSThread()
	}
}

func (a *attempt) Resuming(earlier []results.Attempt) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.earlier, a.resuming, a.episodes = earlier, len(earlier) > 0, 0
}

func (a *attempt) Ended(e rl.Episode) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.returns[a.episodes%recentEpisodes] = e.Return
	a.episodes++
}

func (a *attempt) Stepped(steps int) {
	if a.steps.Store(int64(steps)); !a.resuming {
		return
	}
	p := a.Progress()
	a.mu.Lock()
	a.resuming, a.shareFirst = false, p.Share
	a.mu.Unlock()
	if a.earlier[len(a.earlier)-1].Inherited {
		a.say("shorter", "Jobs go on from the snapshots of their shorter runs")
	} else {
		a.say(a.job.ID, fmt.Sprintf("%s goes on from episode %d, step %d", name(a.job), p.Episodes, steps))
	}
}

// Note speaks of the first job that it concerns, and of no other.
func (a *attempt) Note(text string) { a.say(text, "note: "+name(a.job)+" "+text) }

func (a *attempt) Progress() activity.Progress {
	a.mu.Lock()
	defer a.mu.Unlock()
	config := a.job.Config
	p := activity.Progress{JobID: a.job.ID, Episodes: a.episodes, Steps: int(a.steps.Load())}
	if n := min(a.episodes, recentEpisodes); n > 0 {
		p.RecentReturn = new(0.0)
		for _, r := range a.returns[:n] {
			*p.RecentReturn += r / float64(n)
		}
	}
	if config.TotalSteps > 0 {
		p.Share = min(1, float64(p.Steps)/float64(config.TotalSteps))
	} else if config.Episodes > 0 {
		p.Share = min(1, float64(p.Episodes)/float64(config.Episodes))
	}
	if gained := p.Share - a.shareFirst; gained > 0 && !a.resuming {
		p.SecondsLeft = (1 - p.Share) / gained * time.Since(a.began).Seconds()
	}
	return p
}

func (a *attempt) Attempts() []results.Attempt {
	now := thisProcess()
	now.ID, now.Version = a.id, a.Version
	now.Began, now.Ended = a.began.UTC().Truncate(time.Second), time.Now().UTC().Truncate(time.Second)
	now.CPUSeconds = threadSeconds() - a.cpuStart + a.programs.CPUTime().Seconds()
	for _, program := range a.programs.Programs() {
		if software := pythonSoftware(a.programs.Launch, program); now.Software == nil {
			now.Software = software
		}
	}
	return append(slices.Clone(a.earlier), now)
}

func (a *attempt) Saving() (done func(further bool)) {
	a.saving.RLock()
	return func(further bool) {
		defer a.saving.RUnlock()
		if further {
			a.tracker.advance(a.job)
		}
	}
}

// Interrupted is asked once a program has ended well, so the next job need not wait for the answer.
func (a *attempt) Interrupted() bool {
	a.place.leave()
	return endsWithin(a.stopped, signalLag)
}

// outputs are those that the job makes, which may be more than it must have.
func (a *attempt) outputs() results.Outputs {
	return cmp.Or(a.job.Config.Saving.Carried, a.job.Config.Outputs)
}
