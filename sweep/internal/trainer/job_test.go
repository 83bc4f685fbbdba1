package trainer

import (
	"context"
	"slices"
	"testing"

	"rlsweep/results"
	"rlsweep/rl"
)

// watcher is an attempt that remembers what it is told.
type watcher struct {
	ctx             context.Context
	earlier         []results.Attempt
	episodes, steps int
	further         bool
	notes           []string
	ended           func(episodes int)
}

func (w *watcher) Ended(rl.Episode) {
	if w.episodes++; w.ended != nil {
		w.ended(w.episodes)
	}
}
func (w *watcher) Stepped(steps int)                  { w.steps = steps }
func (w *watcher) Resuming(earlier []results.Attempt) { w.earlier, w.episodes = earlier, 0 }
func (w *watcher) Attempts() []results.Attempt        { return append(w.earlier, results.Attempt{}) }
func (w *watcher) Saving() func(bool)                 { return func(further bool) { w.further = further } }
func (w *watcher) Interrupted() bool                  { return w.ctx.Err() != nil }
func (w *watcher) Note(text string)                   { w.notes = append(w.notes, text) }

func newJob(t *testing.T, request Request) Job {
	request.JobID = "5c0e8f3a91d2b476"
	return Job{Request: request, Folder: results.Open(t.TempDir(), "test")}
}

// try makes one attempt at a job, and stops it once it has so many episodes, if not 0.
func try(t *testing.T, s Settings, job Job, stopAt int) (rl.Result, *watcher, error) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	w := &watcher{ctx: ctx, ended: func(episodes int) {
		if episodes == stopAt {
			stop()
		}
	}}
	job.Attempt = w
	result, err := s.Run(ctx, job)
	held := rl.Result{Evaluations: result.Evaluations}
	if result.Episodes != nil {
		held.Episodes = slices.Collect(result.Episodes)
	}
	return held, w, err
}

func runOnce(t *testing.T, s Settings, request Request) ([]rl.Episode, error) {
	result, _, err := try(t, s, newJob(t, request), 0)
	return result.Episodes, err
}

func returns(episodes []rl.Episode) (all []float64) {
	for _, e := range episodes {
		all = append(all, e.Return)
	}
	return all
}
