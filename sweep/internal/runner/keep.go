package runner

import (
	"errors"
	"fmt"

	"rlsweep/results"
	"rlsweep/sweep/internal/plan"
)

// recurringError is a failure to write to the run folder, by which the jobs that
// follow would be trained only to be lost too.
type recurringError struct{ error }

func (r recurringError) Unwrap() error { return r.error }

// keep stores some of a job's work. A second try tells a network filesystem's hiccup from a lasting fault.
func keep(job plan.Job, save func() error) error {
	err := save()
	if results.WouldRecur(err, job.ID) {
		err = save()
	}
	if results.WouldRecur(err, job.ID) {
		return recurringError{err}
	}
	return err
}

func (r *run) stopIfRecurring(err error) error {
	if _, recurs := errors.AsType[recurringError](err); recurs {
		return r.stopped(err)
	}
	return nil
}

func (r *run) stopped(cause error) error {
	return fmt.Errorf("stopped, as %s takes no more files; free some space or mend what follows, then run the same command: %w", r.folder.Dir(), cause)
}
