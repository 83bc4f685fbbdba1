package watch

import (
	"time"

	"rlsweep/sweep"
)

// forecast guesses when a sweep will end, taking its jobs to be equally long.
type forecast struct {
	since time.Time // when work was first seen
	done  float64   // by then, in jobs
}

// secondsLeft is 0 while nothing can be said.
func (f *forecast) secondsLeft(s *sweep.Status, now time.Time) float64 {
	if s.Running == 0 {
		return 0
	}
	done, pace, longest := float64(s.Done+s.Failed), 0.0, 0.0
	for _, job := range s.Progress {
		if done += job.Share; job.SecondsLeft > 0 {
			pace, longest = pace+(1-job.Share)/job.SecondsLeft, max(longest, job.SecondsLeft)
		}
	}
	if f.since.IsZero() {
		f.since, f.done = now, done
	}
	// Whole jobs tell more than the running ones' own guesses, as their later episodes may cost more.
	if gained := done - f.done; gained >= float64(s.Running) || pace == 0 && gained > 0 {
		pace = gained / now.Sub(f.since).Seconds()
	}
	if pace == 0 {
		return 0
	}
	return max(longest, (float64(s.Jobs)-done)/pace)
}
