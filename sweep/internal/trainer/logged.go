package trainer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"rlsweep/rl"
	"rlsweep/sweep/internal/child"
	"rlsweep/sweep/internal/code"
	"rlsweep/sweep/internal/trainer/internal/scriptlog"
)

// logged is an attempt whose episodes are read from the program's own logs.
type logged struct {
	Job
	source   scriptlog.Source
	follower *scriptlog.Follower
	seen     Kept
	furthest int // the most episodes that the logs had in earlier attempts
}

// runLogged also reports whether a program that resumes has logged more episodes than ever.
func (s *Settings) runLogged(ctx context.Context, job Job) (_ Result, further bool, err error) {
	if s.canRead(job.record, job) {
		job.JobID = job.record.JobID
		job.Attempt.Resuming(job.record.Attempts)
		l, err := s.openLogs(job)
		if err != nil {
			return Result{}, false, err
		}
		result, _, err := l.read(s)
		if failed(err) {
			err = fmt.Errorf("the program, which was not started again, %w", err)
		}
		return result, false, err
	}
	l, err := s.prepareLogs(job)
	if err != nil {
		return Result{}, false, err
	}
	process, err := s.start(ctx, l.Job)
	if err != nil {
		return Result{}, false, err
	}
	err = l.follow(process.Process, s)
	if process.close(); s.Resume {
		l.poll()
		l.save()
		l.record.save()
		further = l.seen.KeptEpisodes > l.furthest
	}
	result, err := l.conclude(ctx, s, process, err)
	return result, further, err
}

// conclude reads the logs of a program that has ended so.
func (l *logged) conclude(ctx context.Context, s *Settings, process *running, ending error) (Result, error) {
	if ending != nil && !errors.Is(ending, child.ErrSilent) {
		return Result{}, l.explain(ctx, ending)
	}
	result, spent, err := l.read(s)
	switch {
	case ending != nil && !spent.nearlyReached():
		return Result{}, l.explain(ctx, ending)
	case ending != nil:
		l.Attempt.Note(hungNote)
	case l.leftEarly(spent):
		return Result{}, context.Cause(ctx)
	}
	if process.endedWell(); failed(err) {
		err = process.Fail(err)
	}
	return result, err
}

// openLogs says where the training's logs are.
func (s *Settings) openLogs(job Job) (l *logged, err error) {
	l = &logged{Job: job}
	if l.Dir, err = job.makeDir(); err != nil {
		return nil, err
	}
	l.source, err = s.source(l.Request)
	t := job.record
	l.source.Printed, l.source.Logged, l.source.Attempts, l.source.Stale = t.files.Printed, t.files.Logged, t.Marks, t.Stale
	l.source.MostBytes = job.MostBytes
	return l, err
}

// prepareLogs takes stock of earlier attempts' logs, or sees that they are not read.
func (s *Settings) prepareLogs(job Job) (l *logged, err error) {
	t := job.record
	if job.JobID = s.begin(t, job); job.Code != nil && s.startsInDir(job.Request) {
		job.Code.Clear(code.JobDir{Path: job.Folder.JobFiles(job.JobID).Dir}) // a kill has left the copies, which may hold secrets
	}
	if !s.Resume {
		if err := job.startOver(); err != nil {
			return nil, err
		}
	}
	if l, err = s.openLogs(job); err != nil {
		return nil, err
	}
	if !s.Resume {
		t.Stale = l.source.Present()
	} else if held := l.source.Mend(); len(held) > 0 {
		t.Marks = append(t.Marks, held)
	}
	t.save()
	l.source.Attempts, l.source.Stale = t.Marks, t.Stale
	h := job.history()
	job.Attempt.Resuming(h.Attempts)
	l.follower = l.source.Follow()
	if l.poll(); s.Resume {
		l.Kept, l.furthest = new(l.kept()), max(h.Furthest, l.seen.KeptEpisodes)
	}
	return l, nil
}

// kept counts the episodes that the logs hold, without those that were played twice.
func (l *logged) kept() (kept Kept) {
	log, err := l.source.Read(func(string) {})
	if err != nil {
		return l.seen
	}
	for e := range log.All {
		kept.KeptEpisodes, kept.KeptSteps = kept.KeptEpisodes+1, kept.KeptSteps+e.Steps
	}
	return kept
}

func (l *logged) save() { l.saveHistory(max(l.furthest, l.seen.KeptEpisodes)) }

// poll reports whether there are new episodes.
func (l *logged) poll() bool {
	before := l.seen.KeptEpisodes
	l.seen.KeptSteps = l.follower.Poll(func(episodeReturn float64) {
		if l.seen.KeptEpisodes++; !math.IsNaN(episodeReturn) && !math.IsInf(episodeReturn, 0) {
			l.Attempt.Ended(rl.Episode{Return: episodeReturn})
		}
	})
	l.Attempt.Stepped(l.seen.KeptSteps)
	return l.seen.KeptEpisodes > before
}

// follow reads the logs as they grow, less often as the job ages, until the program ends.
func (l *logged) follow(process *child.Process, s *Settings) error {
	const quickest, slowest = 500 * time.Millisecond, 10 * time.Second
	ended := make(chan error, 1)
	go func() { ended <- passOnChatter(process) }()
	for began, saved := time.Now(), time.Now(); ; {
		pause := min(max(time.Since(began)/20, quickest), slowest)
		if s.Timeout > 0 {
			pause = min(pause, seconds(s.Timeout)/10)
		}
		select {
		case err := <-ended:
			return err
		case <-time.After(pause):
		}
		if l.poll() {
			process.Renew()
		}
		if s.Resume && time.Since(saved) > historyPeriod {
			l.save()
			saved = time.Now()
		}
	}
}

func passOnChatter(process *child.Process) error {
	for {
		_, err := process.ReadOn()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		process.Chatter()
	}
}

// explain adds what is wrong with the logs of a program that failed before any episode was read from them.
func (l *logged) explain(ctx context.Context, failure error) error {
	if ctx.Err() == nil && l.seen.KeptEpisodes == 0 && len(l.source.Files()) > 0 {
		if _, err := l.source.Read(func(string) {}); err != nil {
			return fmt.Errorf("%w\nit %w", failure, err)
		}
	}
	return failure
}
