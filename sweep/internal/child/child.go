// Package child runs a user's program and trades lines with it.
//
// Commands are argument lists that no shell sees. Each program runs under a
// keeper, which ends it and all that it started as soon as this process is
// done with it, or dies.
package child

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// MaxLine is the most bytes that a line may have, its end included.
const MaxLine = 1 << 20

// Command says how to run a program.
type Command struct {
	Args       []string      // the program first
	Dir        string        // where it starts; this process's own if empty
	Env        []string      // KEY=VALUE, added to this process's
	PythonPath []string      // folders that come first on it
	Printed    io.Writer     // if set, gets each whole line of its stderr and its chatter
	Timeout    time.Duration // for each line, not counting time spent suspended; 0 for none
	TimeoutKey string        // the grid key that sets it, for messages
	Grace      time.Duration // that it may take to save, and print, once the context has ended
	Chatty     bool          // its stdout may have progress bars, and other text of any length

	stderr func(*tail) io.Writer // if set, it takes over the tail and the log; see [Reusable]
}

// Check refuses arguments that cannot be meant. It launches nothing, and lets a
// missing program pass, since jobs may run on other machines.
func Check(args []string) error {
	if len(args) == 0 || args[0] == "" {
		return errors.New("is missing; give the program and its arguments as a list, like [python, mine.py]")
	}
	if strings.Contains(args[0], " ") {
		if _, err := exec.LookPath(args[0]); err != nil {
			return fmt.Errorf("there is no program called %q; no shell splits a command, so write a list, like [python, mine.py]", args[0])
		}
	}
	return nil
}

// Process is a running program. It is used by one goroutine. The errors of its
// methods name the program and end with the last of its stderr, and by then it
// has been stopped. After the context ends they are the context's error instead.
type Process struct {
	ctx     context.Context
	command Command
	*keeper
	output *patientPipe
	lines  *bufio.Scanner

	chatter tail
	readsOn bool
}

// Start runs the program until ctx ends or [Process.Close], which must be called.
func Start(ctx context.Context, command Command) (*Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	family := familyOf(ctx)
	command.Timeout = family.limit(command.Timeout)
	if family.Prepare != nil && command.Dir == "" {
		if err := family.Prepare(&command); err != nil {
			return nil, err
		}
	}
	program := family.Launch.Command(command.Args)[0]
	if command.Dir != "" && strings.Contains(program, "/") && !filepath.IsAbs(program) {
		program = command.Dir + "/" + program
	}
	if _, err := exec.LookPath(program); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w; name a program on the PATH, or an executable file like ./mine", program, errors.Unwrap(err))
	}
	k, err := startKeeper(ctx, command)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", command.Args[0], err)
	}
	output := &patientPipe{k.stdout, k.patience(command.Timeout)}
	lines := bufio.NewScanner(output)
	if lines.Buffer(nil, MaxLine); command.Chatty {
		lines.Split(splitChatty)
	}
	return &Process{ctx: ctx, command: command, keeper: k, output: output, lines: lines}, nil
}

// Send writes a value as one line of JSON. A program that has stopped reading
// is no error here: the next ReadLine tells what became of it.
func (p *Process) Send(value any) error {
	err := json.NewEncoder(&patientPipe{p.stdin, p.patience(p.command.Timeout)}).Encode(value)
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return p.Fail(p.explain(err))
}

// CloseInput lets the program see the end of its input.
func (p *Process) CloseInput() { closeAll(p.stdin) }

// ReadLine returns the next line that is not blank, valid until the next call.
// It gives io.EOF once the program has exited with status 0.
func (p *Process) ReadLine() ([]byte, error) {
	p.output.patience, p.readsOn = p.patience(p.command.Timeout), false
	return p.read()
}

func (p *Process) read() ([]byte, error) {
	for p.lines.Scan() && p.lines.Err() == nil {
		if line := bytes.TrimSpace(p.lines.Bytes()); len(line) > 0 {
			return line, nil
		}
	}
	err := p.lines.Err()
	if err == nil && !p.endsWithin(p.command.Timeout) {
		err = os.ErrDeadlineExceeded
	}
	if err == nil && p.ending.Problem == "" && p.ending.Signalled {
		receives(p.ctx.Done(), exitGrace) // it may have left at Slurm's SIGTERM, with its work undone
	}
	if err == nil && p.ending.Problem == "" && p.ctx.Err() == nil {
		return nil, io.EOF
	}
	return nil, p.Fail(p.explain(err))
}

// Fail stops the program, and gives a fault found in its output the form of
// this type's other errors.
func (p *Process) Fail(fault error) error {
	if p.cut(); p.saving.Load() && p.stdout.SetReadDeadline(time.Time{}) == nil {
		go func() { _, _ = io.Copy(io.Discard, p.stdout) }() // a full pipe would hold the program up
	}
	if p.stop(); p.ending.Signalled {
		receives(p.ctx.Done(), signalSkew) // Slurm signals every process of a job, and may reach the child first
	}
	if err := p.ctx.Err(); err != nil {
		return err
	}
	return fmt.Errorf("%s %w%s", p.command.Args[0], fault, p.lastWords(fault.Error()))
}

// Close ends the program's input, gives it a moment to exit, and then stops it
// and all that it started.
func (p *Process) Close() {
	p.CloseInput()
	p.endsWithin(exitGrace)
	p.stop()
	closeAll(p.stdout)
}

const (
	exitGrace  = time.Second
	signalSkew = 200 * time.Millisecond
)

// explain words a failed read or write, or with nil how the program ended.
func (p *Process) explain(err error) error {
	switch {
	case err == nil:
		return errors.New(p.ending.Problem)
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("sent a line of over %d bytes, the limit", MaxLine)
	case errors.Is(err, os.ErrDeadlineExceeded) && p.readsOn:
		return silence{fmt.Errorf("reported no episode for %v; have it flush each one, or raise %s", p.command.Timeout, p.command.TimeoutKey)}
	case errors.Is(err, os.ErrDeadlineExceeded):
		return silence{fmt.Errorf("sent no line for %v; have it flush each one, or raise %s", p.command.Timeout, p.command.TimeoutKey)}
	}
	return fmt.Errorf("could not be reached: %w", err)
}

// ErrSilent matches the error of a program that has passed its timeout.
var ErrSilent = errors.New("the program fell silent")

type silence struct{ error }

func (silence) Is(target error) bool { return target == ErrSilent }
