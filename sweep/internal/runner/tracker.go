package runner

import (
	"slices"
	"strings"
	"sync"

	"rlsweep/results"
	"rlsweep/sweep/internal/activity"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/progress"
)

// failuresInFull is how many kinds of failure are logged whole; of the rest, the first line is.
const failuresInFull = 3

// tracker tells everyone who follows a run what has become of its jobs.
type tracker struct {
	started, advanced, ended func(plan.Job)
	bar                      *progress.Bar
	activity                 *activity.Reporter

	mu             sync.Mutex
	summary        Summary
	inFull         []string // the kinds of failure that have been logged whole
	work, workDone float64
	closed         bool // jobs that were left behind are no longer heard
}

func newTracker(dir string, jobs []plan.Job, o Options) *tracker {
	t := &tracker{
		started: o.Started, advanced: o.Advanced, ended: o.Ended,
		bar: progress.Start(o.Log, len(jobs)), activity: activity.Start(dir),
		summary: Summary{Left: len(jobs)},
	}
	for _, job := range jobs {
		t.work += weight(job)
	}
	return t
}

func weight(job plan.Job) float64 {
	const overheadSeconds = 0.005
	return job.Config.Cost.Seconds + overheadSeconds
}

func (t *tracker) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.closed {
		change()
	}
}

func (t *tracker) begin(job plan.Job, progress func() activity.Progress) {
	t.update(func() {
		t.activity.Begin(job.ID, progress)
		if t.started != nil {
			t.started(job)
		}
	})
}

func (t *tracker) advance(job plan.Job) {
	t.update(func() {
		if t.advanced != nil {
			t.advanced(job)
		}
	})
}

func (t *tracker) skip(job plan.Job, state results.State) {
	t.update(func() {
		t.activity.End(job.ID)
		t.work -= weight(job)
		t.count(state == results.Done)
	})
}

func (t *tracker) abandon(job plan.Job) {
	t.update(func() { t.activity.End(job.ID) })
}

func (t *tracker) end(job plan.Job, failure error) {
	t.update(func() {
		t.activity.End(job.ID)
		t.workDone += weight(job)
		if failure == nil {
			t.summary.Ran++
		} else {
			t.log(job, failure)
		}
		t.count(failure == nil)
		if t.ended != nil {
			t.ended(job)
		}
	})
}

func (t *tracker) count(done bool) {
	if done {
		t.summary.Done++
	} else {
		t.summary.Failed++
	}
	t.summary.Left--
	t.bar.SetWeighted(t.summary.Done+t.summary.Failed, t.workDone/t.work)
}

func (t *tracker) log(job plan.Job, failure error) {
	reason := strings.TrimSpace(failure.Error())
	headline, _, _ := strings.Cut(reason, "\n")
	kind, _, _ := strings.Cut(particulars.ReplaceAllString(headline, "0"), " [")
	if len(t.inFull) == failuresInFull || slices.Contains(t.inFull, kind) {
		reason = headline
	} else {
		t.inFull = append(t.inFull, kind)
	}
	t.bar.Printf("%s failed: %s\n", name(job), strings.ReplaceAll(reason, "\n", "\n    "))
}

func (t *tracker) close() Summary {
	t.update(func() { t.closed = true })
	t.bar.Stop()
	t.activity.Close()
	return t.summary
}
