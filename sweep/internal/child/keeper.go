package child

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// keeper is this side's handle on a second copy of this executable, which runs
// [keep]. Only another process can clean up after this one is killed.
type keeper struct {
	pid           int
	stdin, stdout *os.File // the program's
	stderr        tail
	printed       lineWriter
	lifeline      *os.File    // the keeper stops the program when this closes
	saving        atomic.Bool // the program is in its grace
	renewed       atomic.Bool // its timeout is to start again
	cut           func()      // closes the lifeline

	ended  chan struct{}
	ending ending // valid once ended
}

// ending is the keeper's report on the program.
type ending struct {
	Problem   string // empty for exit status 0
	Signalled bool
	Signal    syscall.Signal // that killed it, or the program that its shell ran
}

// defaultEnv holds a job to one core, and spares Python programs from flushing.
// The user's own values win.
func defaultEnv() []string { return []string{"OMP_NUM_THREADS=1", "PYTHONUNBUFFERED=1"} }

func startKeeper(ctx context.Context, command Command) (*keeper, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	const stdin, stdout, lifeline, report = 0, 1, 2, 3
	var read, write [4]*os.File
	for i := 0; i < len(read) && err == nil; i++ {
		read[i], write[i], err = os.Pipe()
	}
	defer closeAll(read[stdin], write[stdout], read[lifeline], write[report])

	family := familyOf(ctx)
	k := &keeper{stdin: write[stdin], stdout: read[stdout], lifeline: write[lifeline], ended: make(chan struct{})}
	k.printed.to = cmp.Or(command.Printed, io.Discard)
	k.cut = sync.OnceFunc(func() {
		if ctx.Err() != nil && command.Grace > 0 {
			k.saving.Store(true)
			_, _ = k.lifeline.Write([]byte{0}) // the keeper may have ended
		}
		closeAll(k.lifeline)
	})
	process := &exec.Cmd{
		Path: self, Args: append([]string{keeperName}, family.Launch.Command(command.Args)...), Dir: command.Dir,
		Env:   slices.Concat(os.Environ(), Variables(ctx, command), []string{graceVariable + "=" + command.Grace.String()}),
		Stdin: read[stdin], Stdout: write[stdout], Stderr: io.MultiWriter(&k.stderr, family.Log, &k.printed),
		ExtraFiles: []*os.File{read[lifeline], write[report]},
		// A group of its own, so that Ctrl-C reaches this process alone.
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
		WaitDelay:   termGrace,
	}
	if command.stderr != nil {
		process.Stderr = command.stderr(&k.stderr)
	}
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		closeAll(k.stdin, k.stdout, k.lifeline, read[report])
		return nil, err
	}
	k.pid = process.Process.Pid
	family.join(command.Args[0], k.pid)
	go k.watch(ctx, process, read[report])
	return k, nil
}

func (k *keeper) watch(ctx context.Context, process *exec.Cmd, report *os.File) {
	defer close(k.ended)
	defer closeAll(report)
	defer context.AfterFunc(ctx, k.cut)()
	if json.NewDecoder(report).Decode(&k.ending) != nil {
		k.ending = ending{Problem: "was killed", Signalled: true}
	}
	// In case the keeper was killed. Until Wait, its id cannot pass to another group.
	_ = syscall.Kill(-process.Process.Pid, syscall.SIGKILL)
	_ = process.Wait() // the keeper's own status says nothing of the program
	k.printed.flush()
	k.stderr.follows.flush()
	familyOf(ctx).leave(k.pid, process.ProcessState.UserTime()+process.ProcessState.SystemTime())
}

// endsWithin waits for the program and all that it started; 0 is no limit.
func (k *keeper) endsWithin(limit time.Duration) bool {
	patience := k.patience(limit)
	return patience.wait(func(deadline time.Time) error {
		var expired <-chan time.Time
		if !deadline.IsZero() {
			expired = time.After(time.Until(deadline))
		}
		select {
		case <-k.ended:
			return nil
		case <-expired:
			return os.ErrDeadlineExceeded
		}
	}) == nil
}

func (k *keeper) stop() {
	k.cut()
	<-k.ended
}

// closeAll closes pipes, which may be nil or closed already.
func closeAll(pipes ...*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close()
	}
}
