package runner

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/unix"

	"rlsweep/results"
	"rlsweep/slurm"
)

// patience is how long another program gets to say its version.
const patience = 20 * time.Second

// thisProcess describes this process, as the start of each attempt's record.
// Whatever cannot be found out is left empty.
var thisProcess = sync.OnceValue(func() results.Attempt {
	a := results.Attempt{Commit: builtFrom(), UserCommit: userCommit(), SlurmJob: os.Getenv("SLURM_JOB_ID")}
	a.Host, _ = os.Hostname()
	a.Processor = strings.TrimSpace(cpuid.CPU.BrandName + " (" + runtime.GOOS + "/" + runtime.GOARCH + ")")
	if task, _, err := slurm.CurrentTask(); err == nil {
		a.SlurmJob = task.Name()
	}
	return a
})

const modified = "-dirty"

func builtFrom() (commit string) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			commit = setting.Value + commit
		} else if setting.Key == "vcs.modified" && setting.Value == "true" {
			commit += modified
		}
	}
	return commit
}

// userCommit is that of the repository in which the process runs.
func userCommit() (commit string) {
	// Without the lock, which would be fought over by the tasks of an array.
	for line := range strings.Lines(ask("git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--untracked-files=no")) {
		if id, ok := strings.CutPrefix(strings.TrimSpace(line), "# branch.oid "); ok && id != "(initial)" {
			commit = id
		} else if !strings.HasPrefix(line, "#") && commit != "" {
			return commit + modified
		}
	}
	return commit
}

func ask(program string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.WaitDelay = time.Second
	output, _ := command.Output()
	return string(output)
}

// threadSeconds is the CPU time that the calling thread has used.
func threadSeconds() float64 {
	var used unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &used) // every system that we build for has it
	return time.Duration(used.Nano()).Seconds()
}
