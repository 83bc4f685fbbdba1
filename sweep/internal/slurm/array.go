package slurm

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Array is a job array to submit, with indices from 0.
type Array struct {
	Name     string
	Tasks    int
	Throttle int      // the most tasks at once; 0 for no limit
	After    []string // arrays that must end first, well or badly
	LogDir   string   // must exist, or Slurm fails every task without a word
	Script   string
	Options  Options
}

// Script returns a batch script that runs a command. The command replaces the
// shell, since only the batch process gets the warning and the grace period.
func Script(command ...string) string {
	return "#!/bin/sh\ntrap '' USR1\nexec " + ShellLine(command...) + "\n"
}

// Command returns the sbatch command line. The user's options can replace those
// that come before them.
func (a Array) Command() []string {
	indices := "--array=0-" + strconv.Itoa(a.Tasks-1)
	if a.Throttle > 0 {
		indices += "%" + strconv.Itoa(a.Throttle)
	}
	return slices.Concat(
		[]string{"sbatch", "--job-name=" + a.Name, "--output=" + logPattern(a.LogDir), "--open-mode=append", "--requeue", "--signal=B:USR1@30"},
		a.Options,
		a.dependency(),
		[]string{"--parsable", indices, a.Script},
	)
}

func (a Array) dependency() []string {
	if len(a.After) == 0 {
		return nil
	}
	return []string{"--dependency=afterany:" + strings.Join(a.After, ":")}
}

// logPattern names each task's log ARRAY_INDEX.log. A backslash anywhere in a
// pattern turns its % symbols off, so in such a folder the tasks share one log.
func logPattern(dir string) string {
	if strings.Contains(dir, `\`) {
		return filepath.Join(strings.ReplaceAll(dir, `\`, `\\`), "tasks.log")
	}
	return filepath.Join(strings.ReplaceAll(dir, "%", "%%"), "%A_%a.log")
}

// Sites' wrappers for sbatch may print more than the id.
var jobID = regexp.MustCompile(`(?m)^(\d+)(;\S+)?$`)

// Submit queues the array and returns its job id. What sbatch says goes to log
// as it comes, since at a limit on jobs sbatch explains itself and then waits.
func (a Array) Submit(ctx context.Context, log io.Writer) (id string, err error) {
	words := a.Command()
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Stderr = log
	if os.Getenv("SLURM_JOB_ID") != "" {
		cmd.Env = withoutJob(os.Environ())
	}
	answer, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("sbatch refused the array (%w)", err)
	}
	match := jobID.FindSubmatch(answer)
	if match == nil {
		return "", fmt.Errorf("sbatch gave no job id, but %q", answer)
	}
	return string(match[1]), nil
}

// withoutJob drops the variables that describe an enclosing job. A new job would
// inherit those that it does not set, such as memory that it was never given.
func withoutJob(environment []string) []string {
	return slices.DeleteFunc(environment, func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		reachesCluster := slices.Contains([]string{"SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_CLUSTERS", "SLURM_JWT"}, name)
		return strings.HasPrefix(name, "SLURM_") && !reachesCluster
	})
}
