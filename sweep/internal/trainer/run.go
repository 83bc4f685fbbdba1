package trainer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"rlsweep/rl"
)

// Run starts the program, unless it has ended well before, and returns what it reported, also if
// that diverged. When ctx ends, the program has its grace before Run returns.
func (s *Settings) Run(ctx context.Context, job Job) (result Result, err error) {
	further, done := false, job.Attempt.Saving()
	defer func() { done(further) }()
	job.record = job.loadTraining()
	id := job.JobID
	if s.Read.Format != "" {
		result, further, err = s.runLogged(ctx, job)
		if errors.As(err, new(shortError)) { // that is the program's doing, so the next try starts it
			job.record.Spent = append(job.record.Spent, id)
			job.record.save()
		}
		return result, err
	}
	if job.JobID = s.begin(job.record, job); s.HasDir(job.Request) {
		job.record.save()
	}
	if !s.Resume {
		return s.runWhole(ctx, job)
	}
	result, further, err = s.runRest(ctx, job)
	if errors.Is(err, errAhead) {
		job.Attempt.Note("trains again, as its program's checkpoint is ahead of the rows that were kept")
		if err := job.startOver(); err != nil {
			return Result{}, err
		}
		result, further, err = s.runRest(ctx, job)
	}
	if errors.Is(err, errAfresh) || errors.Is(err, errRunaway) { // no later attempt may build on these rows
		err = errors.Join(err, job.startOver())
	}
	return result, err
}

// runWhole runs a program that does not resume.
func (s *Settings) runWhole(ctx context.Context, job Job) (Result, error) {
	r := s.newRows(job)
	r.follow()
	err := s.play(ctx, job, r)
	if failed(err) && ctx.Err() == nil && r.episodesKept() > 0 && !errors.Is(err, errRunaway) {
		kept := newJournal(job.Folder.JobFiles(job.JobID).Rows, "") // under no job's id, so that none goes on from them
		kept.open(entry{})
		r.transcript.each(func(line []byte, took time.Duration) bool {
			kept.add(line, took)
			return kept.err == nil
		})
		if kept.close(); kept.err == nil {
			err = pointTo(kept, err)
		}
	}
	return outcome(r, err)
}

// runRest runs a program that goes on from its own checkpoint.
func (s *Settings) runRest(ctx context.Context, job Job) (_ Result, further bool, err error) {
	r := s.newRows(job)
	resumed := job.resume(r)
	job.Kept = &resumed.past
	err = s.play(ctx, job, resumed)
	further = resumed.close()
	if failed(err) && ctx.Err() == nil && r.episodesKept() > 0 && !errors.Is(err, errRunaway) && !errors.Is(err, errAfresh) {
		err = pointTo(resumed.journal, err)
	}
	result, err := outcome(r, err)
	return result, further, err
}

func failed(err error) bool { return err != nil && !errors.Is(err, rl.ErrDiverged) }

func pointTo(kept *journal, err error) error {
	return fmt.Errorf("%w\nits rows so far are in %s", err, kept.path)
}

func outcome(r *rows, err error) (Result, error) {
	if failed(err) {
		return Result{}, err
	}
	return r.result(), err
}
