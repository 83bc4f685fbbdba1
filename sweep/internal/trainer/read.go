package trainer

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"rlsweep/results"
	"rlsweep/rl"
	"rlsweep/sweep/internal/trainer/internal/scriptlog"
)

// unreadError is a fault in reading the logs of a program that has ended well.
type unreadError struct{ error }

func (unreadError) Is(target error) bool { return target == results.ErrUnread }

// read holds the whole logs to the job's budget.
func (l *logged) read(s *Settings) (Result, *budget, error) {
	spent := s.budget(l.Request)
	log, err := l.source.Read(l.Attempt.Note)
	if err == nil && l.record.Cut && slices.Contains(l.source.Files(), l.source.Printed) {
		err = errors.New("printed more than could be kept; have it print less, or log to a file")
	}
	if err != nil && l.record.Retrained {
		return Result{}, &spent, err
	} else if err != nil {
		return Result{}, &spent, unreadError{err}
	}
	if log.NoLengths && l.TotalSteps > 0 {
		log.Spread(l.TotalSteps)
	}
	// A single match, like a closing "mean reward: 200", sums up the whole run.
	spent.mayStopEarly = spent.mayStopEarly || l.source.Format == scriptlog.Text && log.Len() == 1
	spent.attempts, spent.logs = len(l.record.Marks)+1, log.Files
	episodes, evaluations, placed := withTime(log, l.record.Seconds), log.Evaluations, 0
	for e := range log.All {
		if err := spent.spend(e, 0); err != nil {
			return spent.trim(episodes, e.Index, nil), &spent, err
		}
		for ; placed < len(evaluations) && float64(evaluations[placed].AfterSteps) < spent.steps; placed++ {
			evaluations[placed].AfterEpisodes = e.Index
		}
	}
	for ; placed < len(evaluations); placed++ {
		evaluations[placed].AfterEpisodes = log.Len()
	}
	for _, batch := range evaluations {
		if slices.ContainsFunc(batch.Episodes, func(e rl.Episode) bool { return math.IsNaN(e.Return) || math.IsInf(e.Return, 0) }) {
			return spent.trim(episodes, log.Len(), nil), &spent, fmt.Errorf("%w: a return in the evaluation after %d steps is not a finite number", rl.ErrDiverged, batch.AfterSteps)
		}
	}
	return spent.trim(episodes, log.Len(), evaluations), &spent, spent.shortfall()
}

// withTime divides the program's time evenly among episodes whose log has no clock.
func withTime(log scriptlog.Log, seconds float64) iter.Seq[rl.Episode] {
	for e := range log.All {
		if e.PlaySeconds > 0 {
			return log.All
		}
	}
	return func(yield func(rl.Episode) bool) {
		for e := range log.All {
			if e.PlaySeconds = seconds / float64(log.Len()); !yield(e) {
				return
			}
		}
	}
}
