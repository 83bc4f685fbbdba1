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
	program := exec.Command(args[0], args[1:]...)
	program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
	program.SysProcAttr = adoptDescendants()
	if err := program.Start(); err != nil {
		return ending{Problem: fmt.Sprintf("did not start: %v; a script needs a first line like #!/usr/bin/env python3", err)}
	}
	closeAll(os.Stdin, os.Stdout)

	exited, cut := make(chan syscall.WaitStatus, 1), make(chan struct{})
	go func() { exited <- reapUntil(program.Process.Pid) }()
	go func() {
		_, _ = lifeline.Read(make([]byte, 1)) // nothing is ever written
		close(cut)
	}()
	select {
	case status := <-exited:
		end := describe(status)
		end.Signalled = end.Signalled || len(signals) > 0
		return end
	case <-cut:
	}
	_ = syscall.Kill(0, syscall.SIGTERM)
	select {
	case <-exited:
	case <-time.After(termGrace):
	}
	return ending{Problem: "was stopped"}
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
		return ending{Problem: "was killed by " + unix.SignalName(status.Signal()), Signalled: true}
	case code != 0:
		return ending{Problem: fmt.Sprintf("exited with status %d", code), Signalled: code > 128}
	}
	return ending{}
}
