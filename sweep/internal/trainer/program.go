package trainer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"rlsweep/sweep/internal/child"
)

// listener takes a program's lines, and then checks that they were all.
type listener interface {
	add(k kind, line []byte, took time.Duration) error
	finish() error
}

// HasDir reports whether the program gets a folder, which all attempts at its job share.
func (s *Settings) HasDir(request Request) bool {
	return s.Resume || s.Read.Format != "" || s.asksFor(dirPlaceholder, request)
}

// play runs a program that reports on stdout, until it ends or reports something wrong.
func (s *Settings) play(ctx context.Context, job Job, l listener) (err error) {
	if s.HasDir(job.Request) {
		if job.Dir, err = job.makeDir(); err != nil {
			return err
		}
	}
	process, err := s.start(ctx, job.Request)
	if err != nil {
		return err
	}
	defer process.Close()
	if err := listen(process, l); err != nil {
		return err
	} else if s.leftEarly(job) {
		return context.Cause(ctx)
	}
	if err := l.finish(); err != nil {
		return process.Fail(err)
	}
	return nil
}

// leftEarly reports whether a program that exited with status 0 did so to be stopped.
func (s *Settings) leftEarly(job Job) bool { return s.Grace > 0 && job.Attempt.Interrupted() }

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
		} else if process.Chatter(line); chattered < maxReportBytes {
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

func (s *Settings) start(ctx context.Context, request Request) (*child.Process, error) {
	arguments, err := s.arguments(request)
	if err != nil {
		return nil, err
	}
	command := child.Command{Args: arguments, Timeout: seconds(s.Timeout), TimeoutKey: timeoutKey, Grace: seconds(s.Grace), Chatty: true}
	if s.startsInDir(request) {
		if err := move(&command, request.Dir); err != nil {
			return nil, err
		}
	}
	process, err := child.Start(ctx, command)
	if err != nil {
		return nil, err
	}
	if err := process.Send(request); err != nil {
		process.Close()
		return nil, err
	}
	process.CloseInput()
	return process, nil
}

// move has a command start in another folder, and still find the files that it names and Python's modules.
func move(command *child.Command, dir string) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	isFile := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.Mode().IsRegular() && !filepath.IsAbs(path)
	}
	for i, word := range command.Args {
		if onPath := i == 0 && !strings.Contains(word, "/"); !onPath && isFile(word) {
			command.Args[i] = here + "/" + word // not joined, which would undo a link before a ".."
		} else if name, value, _ := strings.Cut(word, "="); isFile(value) {
			command.Args[i] = name + "=" + here + "/" + value
		}
	}
	modules := strings.Join(append([]string{here}, filepath.SplitList(os.Getenv("PYTHONPATH"))...), string(filepath.ListSeparator))
	command.Dir, command.Env = dir, []string{"PWD=" + dir, "PYTHONPATH=" + modules}
	return nil
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
