package child

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"rlsweep/sweep/internal/machine"
)

// Reusable is a program that serves one job after another, and answers each line of JSON
// with one. While a job has it, its stderr and its CPU time are that job's, and it is
// stopped if the job's context ends. It must write a zero byte to stderr once it has
// started and after each job, which shows where one job's output ends.
type Reusable struct {
	*Process
	family   atomic.Pointer[Family] // of the job that has it
	stderr   *relay
	end      context.CancelFunc
	unhook   func() bool // from that job's context
	program  string
	resident int // how many processes it had once it had started
}

// Identity says how a job would start a command. Jobs with one identity can share a
// [Reusable], if it applies their own variables, those that start with SWEEP_, itself.
// The slot is part of the identity, since a program may read it as it starts.
func Identity(ctx context.Context, command Command) (identity string, own map[string]string) {
	words, own := LaunchOf(ctx).Command(command.Args), map[string]string{}
	for _, variable := range Variables(ctx, command) {
		name, value, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "SWEEP_") {
			own[name] = value
		} else {
			words = append(words, variable)
		}
	}
	return strings.Join(append(words, own[SlotVariable]), "\x00"), own
}

// SlotVariable numbers the jobs that run at once.
const SlotVariable = "SWEEP_SLOT"

// leased is a context whose family is that of whichever job has the program.
type leased struct {
	context.Context
	to *Reusable
}

func (l leased) Value(key any) any {
	if key == (familyKey{}) {
		return l.to.family.Load()
	}
	return l.Context.Value(key)
}

// NotStarted is the error for a program that could not be started at all.
type NotStarted struct{ error }

func (n NotStarted) Unwrap() error { return n.error }

// StartReusable starts a program for the job of ctx, sends it a first request, and waits for
// the reply. [Reusable.Close] must be called, but not before the last job is done with it.
func StartReusable(ctx context.Context, command Command, request, reply any) (*Reusable, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r := &Reusable{stderr: newRelay(familyOf(ctx).Log)}
	r.family.Store(familyOf(ctx))
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	r.end, r.unhook = end, context.AfterFunc(ctx, end)
	command.stderr = r.stderr.behind
	var err error
	if r.Process, err = Start(leased{life, r}, command); err != nil {
		r.unhook()
		end()
		return nil, NotStarted{err}
	}
	r.program = r.command.Args[0]
	if err := r.Ask(request, reply); err != nil {
		r.Close()
		return nil, err
	}
	r.stderr.awaitMark()
	r.resident = descendants(r.pid)
	return r, nil
}

// Ask sends a request, and decodes the reply. Lines that are not JSON go to the log.
func (r *Reusable) Ask(request, reply any) error {
	if err := r.Send(request); err != nil {
		return err
	}
	r.output.patience = r.patience(r.command.Timeout)
	for r.lines.Scan() {
		if json.Unmarshal(r.lines.Bytes(), reply) == nil {
			return nil
		}
		r.Chatter()
	}
	if errors.Is(r.lines.Err(), os.ErrDeadlineExceeded) {
		return r.Fail(r.silence(r.command.Timeout))
	}
	return r.Ended()
}

func (r *Reusable) silence(limit time.Duration) error {
	return fmt.Errorf("did not answer for %v; raise %s if it is only slow", limit, r.command.TimeoutKey)
}

// Ended waits for a program that has closed its output, and says how it ended.
func (r *Reusable) Ended() error {
	for {
		if _, err := r.ReadLine(); errors.Is(err, io.EOF) {
			return r.Fail(errors.New(exitedCleanly))
		} else if err != nil {
			return err
		}
	}
}

// Lost stops the program, and says how a process that it had forked ended during a request.
func (r *Reusable) Lost(status syscall.WaitStatus, request string) error {
	r.stop()
	r.ending = describe(status)
	return r.Fail(fmt.Errorf("%s without answering %s", cmp.Or(r.ending.Problem, exitedCleanly), request))
}

const exitedCleanly = "exited with status 0"

// Lend gives an idle program to the job of ctx, or reports that it has ended meanwhile.
func (r *Reusable) Lend(ctx context.Context, timeout time.Duration) bool {
	select {
	case <-r.ended:
		return false
	default:
	}
	family := familyOf(ctx)
	family.leave(r.pid, -machine.TreeTime(r.pid)) // that time was earlier jobs'
	family.join(r.program, r.pid)
	r.family.Store(family)
	r.stderr.direct(family.Log)
	r.command.Timeout, r.unhook = family.limit(timeout), context.AfterFunc(ctx, r.end)
	return true
}

// TakeBack asks the program to finish with its job, and reports whether it is fit for another.
// It is not if it takes too long, or if a process of the job's is left. Close then ends all.
func (r *Reusable) TakeBack(request, reply any) bool {
	r.command.Timeout = exitGrace
	if r.Ask(request, reply) != nil {
		return false
	}
	r.stderr.awaitMark()
	if descendants(r.pid) != r.resident || !r.unhook() {
		return false
	}
	r.stderr.direct(io.Discard)
	r.family.Swap(&Family{Log: io.Discard}).leave(r.pid, machine.TreeTime(r.pid))
	return true
}

// Close stops the program, and all that it started.
func (r *Reusable) Close() {
	r.Process.Close()
	r.unhook()
	r.end()
}

func descendants(pid int) (count int) {
	for _, child := range machine.Children(pid) {
		count += 1 + descendants(child)
	}
	return count
}
