package trainer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"rlsweep/sweep/internal/child"
)

// listener takes a program's lines, and then checks that they were all.
type listener interface {
	add(k kind, line []byte, took time.Duration) error
	finish() error
	spent() *budget
}

// play runs a program that reports on stdout, until it ends or reports something wrong.
func (s *Settings) play(ctx context.Context, job Job, l listener) (err error) {
	if s.HasDir(job.Request) {
		if job.Dir, err = job.makeDir(); err != nil {
			return err
		}
	}
	process, err := s.start(ctx, job)
	if err != nil {
		return err
	}
	err = listen(process.Process, l)
	process.close()
	if errors.Is(err, child.ErrSilent) && l.spent().nearlyReached() {
		job.Attempt.Note(hungNote)
	} else if err != nil {
		return err
	} else if job.leftEarly(l.spent()) {
		return context.Cause(ctx)
	}
	if err = l.finish(); errors.Is(err, errNoEpisode) || err == nil && s.HasDir(job.Request) {
		process.endedWell()
	}
	if err != nil {
		return process.Fail(err)
	}
	return nil
}

func listen(process *child.Process, l listener) error {
	var last []byte
	var k kind
	read, since, chattered := process.ReadLine, time.Now(), 0
	for {
		line, err := read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if !bytes.Equal(line, last) {
			k, last = kindOf(line), append(last[:0], line...)
		}
		if k != chatter {
			err = l.add(k, line, time.Since(since))
			read, since, chattered = process.ReadLine, time.Now(), 0
		} else if process.Chatter(); chattered < maxReportBytes {
			read, chattered = process.ReadOn, chattered+max(len(line), leastLineBytes)
		} else {
			err = fmt.Errorf("printed over %d MiB, or %d lines, with no episode among them", maxReportBytes>>20, maxReportBytes/leastLineBytes)
		}
		if err != nil {
			return process.Fail(err)
		}
	}
}

// leastLineBytes is what a line of chatter counts for, so that a runaway's short ones meet their limit in seconds.
const leastLineBytes = 32
