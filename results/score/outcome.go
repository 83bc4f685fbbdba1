package score

import (
	"errors"
	"math"

	"rlsweep/results"
)

// Fate is how a job ended.
type Fate int

const (
	Scored   Fate = iota
	Diverged      // its numbers, or its score, stopped being finite
	Failed        // for an outside reason
	Lacking       // it finished, without what is scored
)

// Outcome is what came of a job that has ended.
type Outcome struct {
	Fate  Fate
	Score float64 // NaN unless it was scored
	Tries int     // that failed
	Why   string  // it has no score
}

// Judge reads the outcome of a job that is not pending.
func (r Rule) Judge(folder *results.Folder, jobID string, state results.State) (Outcome, error) {
	if state != results.Done {
		failure, err := folder.Failures().Read(jobID)
		if state == results.Diverged {
			return Outcome{Diverged, math.NaN(), 0, failure.Message}, err
		}
		return Outcome{Failed, math.NaN(), failure.Tries, failure.Message}, err
	}
	file, job, err := folder.Episodes().Open(jobID)
	if err != nil {
		return Outcome{}, folder.Unreadable(folder.Episodes().Path(jobID), err)
	}
	rows, path, err := r.Read(folder, file, job)
	switch value := rows.Score(); {
	case errors.Is(err, ErrNone):
		return Outcome{Lacking, math.NaN(), 0, "it has " + err.Error()}, nil
	case err != nil:
		return Outcome{}, folder.Unreadable(path, err)
	case math.IsNaN(value) || math.IsInf(value, 0):
		return Outcome{Diverged, math.NaN(), 0, "its score is not a finite number"}, nil
	default:
		return Outcome{Score: value}, nil
	}
}
