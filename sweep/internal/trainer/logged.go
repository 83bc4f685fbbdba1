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
	"rlsweep/sweep/internal/trainer/internal/scriptlog"
)

// logged is an attempt whose episodes are read from the program's own logs.
type logged struct {
	Job
	source   scriptlog.Source
	follower *scriptlog.Follower
	seen     Kept
	record   int // the most episodes that the logs had in earlier attempts
	attempts int
}

// runLogged also reports whether a program that resumes has logged more episodes than ever.
func (s *Settings) runLogged(ctx context.Context, job Job) (_ rl.Result, further bool, err error) {
	l, err := s.prepareLogs(job)
	if err != nil {
		return rl.Result{}, false, err
	}
	began := time.Now()
	process, err := s.start(ctx, l.Request)
	if err != nil {
		return rl.Result{}, false, err
	}
	defer process.Close()
	if err = l.follow(process, s); s.Resume {
		l.poll()
		l.save()
		further = l.seen.KeptEpisodes > l.record
	}
	if err != nil {
		return rl.Result{}, further, l.explain(ctx, err)
	} else if s.leftEarly(job) {
		return rl.Result{}, further, context.Cause(ctx)
	}
	result, err := l.read(s.ParallelEnvs)
	if shareTime(result.Episodes, time.Since(began)); err != nil {
		err = process.Fail(err)
	}
	return result, further, err
}

// prepareLogs takes stock of earlier attempts' logs, or sees that they are not read.
func (s *Settings) prepareLogs(job Job) (l *logged, err error) {
	if !s.Resume {
		if err := job.startOver(); err != nil {
			return nil, err
		}
	}
	l = &logged{Job: job}
	if l.Dir, err = job.makeDir(); err != nil {
		return nil, err
	}
	if l.source, err = s.source(l.Request); err != nil {
		return nil, err
	}
	if !s.Resume {
		l.source.PassOverPresent()
	}
	h := job.history()
	job.Attempt.Resuming(h.Attempts)
	l.follower = l.source.Follow()
	if l.poll(); s.Resume {
		l.Kept, l.record, l.attempts = new(l.seen), max(h.Furthest, l.seen.KeptEpisodes), len(h.Attempts)+1
	}
	return l, nil
}

func (l *logged) save() { l.saveHistory(max(l.record, l.seen.KeptEpisodes)) }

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
		line, err := process.ReadOn()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		process.Chatter(line)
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

// read holds the whole logs to the job's budget.
func (l *logged) read(parallelEnvs int) (rl.Result, error) {
	result, err := l.source.Read(l.Attempt.Note)
	if err != nil {
		return rl.Result{}, err
	}
	spent := budget{Request: l.Request, parallelEnvs: parallelEnvs, attempts: l.attempts, logs: len(l.source.Files())}
	for i, e := range result.Episodes {
		if err := spent.spend(e, 0); err != nil {
			return spent.trim(rl.Result{Episodes: result.Episodes[:i]}), err
		}
	}
	for _, batch := range result.Evaluations {
		for _, e := range batch.Episodes {
			if math.IsNaN(e.Return) || math.IsInf(e.Return, 0) {
				return spent.trim(rl.Result{Episodes: result.Episodes}), fmt.Errorf("%w: a return in the evaluation after %d steps is not a finite number", rl.ErrDiverged, batch.AfterSteps)
			}
		}
	}
	return spent.trim(result), spent.shortfall()
}

// shareTime divides the program's time evenly among episodes whose log has no clock.
func shareTime(episodes []rl.Episode, took time.Duration) {
	for _, e := range episodes {
		if e.PlaySeconds > 0 {
			return
		}
	}
	for i := range episodes {
		episodes[i].PlaySeconds = took.Seconds() / float64(len(episodes))
	}
}
