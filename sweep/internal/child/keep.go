package child

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	keeperName = "sweep-keeper"
	termGrace  = 500 * time.Millisecond // between SIGTERM and SIGKILL
	// graceVariable is a longer time, which the program gets if a byte comes down the lifeline.
	graceVariable = "SWEEP_KEEPER_GRACE"
)

// init makes a keeper of any executable that links this package, with no help
// from its main.
func init() {
	if len(os.Args) > 1 && os.Args[0] == keeperName {
		keep(os.Args[1:])
	}
}

// keep runs a program until it ends or the lifeline closes, kills all that is
// left, and reports. It does not return.
func keep(args []string) {
	const lifelineFD, reportFD = 3, 4
	syscall.CloseOnExec(lifelineFD)
	syscall.CloseOnExec(reportFD)
	// Caught, not ignored, which the program would inherit.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)

	end := supervise(args, os.NewFile(lifelineFD, "lifeline"), signals)
	killDescendants()
	_ = json.NewEncoder(os.NewFile(reportFD, "report")).Encode(end) // nobody may be left to read it
	_ = syscall.Kill(0, syscall.SIGKILL)
	os.Exit(1)
}

func supervise(args []string, lifeline *os.File, signals <-chan os.Signal) ending {
	grace, _ := time.ParseDuration(os.Getenv(graceVariable))
	_ = os.Unsetenv(graceVariable)
	program := exec.Command(args[0], args[1:]...)
	program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
	program.SysProcAttr = adoptDescendants()
	if err := program.Start(); err != nil {
		return ending{Problem: fmt.Sprintf("did not start: %v; a script needs a first line like #!/usr/bin/env python3", err)}
	}
	closeAll(os.Stdin, os.Stdout)

	exited, cut := make(chan syscall.WaitStatus, 1), make(chan bool, 1)
	go func() { exited <- reapUntil(program.Process.Pid) }()
	go func() {
		n, _ := lifeline.Read(make([]byte, 1))
		cut <- n > 0
	}()
	select {
	case status := <-exited:
		end := describe(status)
		if end.Signalled && grace > 0 && receives(cut, exitGrace) { // Slurm's signal has reached the program first
			exited <- status
			awaitSaving(exited, grace)
		}
		end.Signalled = end.Signalled || len(signals) > 0
		return end
	case withGrace := <-cut:
		if !withGrace {
			_ = syscall.Kill(0, syscall.SIGTERM)
			receives(exited, termGrace)
			break
		}
		// Slurm signals every process of a job, and a second SIGTERM might cut a saving short.
		if os.Getenv("SLURM_JOB_ID") == "" || receives(signals, signalSkew) == nil {
			_ = syscall.Kill(0, syscall.SIGTERM)
		}
		awaitSaving(exited, grace)
	}
	return ending{Problem: "was stopped"}
}

// awaitSaving waits for the program. If that dies of the signal, as a shell around
// a trainer does, it waits for all that it started.
func awaitSaving(exited <-chan syscall.WaitStatus, grace time.Duration) {
	done := make(chan bool, 1)
	go func() {
		if describe(<-exited).Signalled {
			reapUntil(0)
		}
		done <- true
	}()
	receives(done, grace)
}

// receives gives zero if nothing comes in time.
func receives[T any](from <-chan T, within time.Duration) (value T) {
	select {
	case value = <-from:
	case <-time.After(within):
	}
	return value
}

// reapUntil also reaps the orphans that the keeper adopts on the way.
func reapUntil(program int) (status syscall.WaitStatus) {
	for {
		if pid, err := syscall.Wait4(-1, &status, 0, nil); pid == program || err == syscall.ECHILD {
			return status
		}
	}
}

func describe(status syscall.WaitStatus) ending {
	switch code := status.ExitStatus(); {
	case status.Signaled():
		return ending{Problem: "was killed by " + unix.SignalName(status.Signal()), Signalled: true, Signal: status.Signal()}
	case code != 0:
		return ending{Problem: fmt.Sprintf("exited with status %d", code), Signalled: code > 128, Signal: syscall.Signal(max(0, code-128))}
	}
	return ending{}
}
