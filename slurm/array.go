package slurm

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Notice is how many seconds before its time limit a task is warned, unless an option says otherwise.
const Notice = 30

// Array is a job array to submit, with indices from 0.
type Array struct {
	Name      string
	Tasks     int
	Throttle  int      // the most tasks at once; 0 for no limit
	After     []string // arrays that must end first, well or badly
	LogDir    string   // must exist, or Slurm fails every task without a word
	Script    string
	Options   Options
	Variables []string // NAME=VALUE, for sbatch beside this process's own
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
		[]string{"sbatch", "--job-name=" + a.Name, "--output=" + logPattern(a.LogDir), "--open-mode=append", "--requeue", "--signal=B:USR1@" + strconv.Itoa(Notice)},
		a.oneNode(),
		a.Options,
		a.dependency(),
		[]string{"--parsable", indices, a.Script},
	)
}

// oneNode keeps the CPUs of "-n 4" together, since a task can use only those of its first node.
func (a Array) oneNode() []string {
	if a.Options.processes() == 1 {
		return nil
	}
	return []string{"--nodes=1"}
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
