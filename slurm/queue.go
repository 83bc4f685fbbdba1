package slurm

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Task is one of an array's, as squeue shows it.
type Task struct {
	Array  string // the array's job id
	Index  int
	State  string // such as PENDING, RUNNING or COMPLETING
	Reason string // why it is pending

	User    string // by number
	Command string // the batch script, and in some versions its arguments
}

// Name is the task's name for scancel and scontrol.
func (t Task) Name() string { return t.Array + "_" + strconv.Itoa(t.Index) }

// Waiting reports whether the task has yet to start, or to start again.
func (t Task) Waiting() bool { return t.State == "PENDING" || strings.HasPrefix(t.State, "REQUEUE") }

// Leaving reports whether the task has been told to stop. It may yet be requeued.
func (t Task) Leaving() bool { return t.State == "COMPLETING" }

// Runs reports whether the task's batch script is the given file.
func (t Task) Runs(script string) bool {
	theirs, err := os.Stat(t.Command)
	if err != nil {
		return t.Command == script
	}
	ours, err := os.Stat(script)
	return err == nil && os.SameFile(theirs, ours)
}

// Signature tells the task's array from another that has the same id, on another
// cluster or after the ids have wrapped round.
func (t Task) Signature() string { return t.User + " " + t.Command }

// Queue returns the tasks that are waiting or running, of whatever arrays have the given ids.
func Queue(ctx context.Context, arrays []string) ([]Task, error) {
	if len(arrays) == 0 {
		return nil, nil
	}
	return squeue(ctx, "--jobs="+strings.Join(arrays, ","))
}

// Mine returns the tasks of this user's arrays, with those that ended in the last minutes.
func Mine(ctx context.Context) ([]Task, error) {
	return squeue(ctx, "--states=all", "--user="+strconv.Itoa(os.Getuid()))
}

// ArrayOf returns the id of the array that runs a batch script, or nothing.
func ArrayOf(script string, tasks []Task) string {
	if i := slices.IndexFunc(tasks, func(t Task) bool { return t.Runs(script) }); i >= 0 {
		return tasks[i].Array
	}
	return ""
}

func squeue(ctx context.Context, filters ...string) ([]Task, error) {
	// Without --array, squeue folds pending tasks into one line and cuts it short.
	answer, err := ask(ctx, "squeue", append([]string{"--noheader", "--all", "--array", "--format=%F|%K|%T|%r|%U|%o"}, filters...)...)
	if err != nil && !strings.Contains(err.Error(), "Invalid job id") { // Slurm forgets a job minutes after it ends
		return nil, err
	}
	return parseQueue(answer), nil
}

func parseQueue(answer string) []Task {
	var tasks []Task
	for line := range strings.Lines(answer) {
		fields := strings.SplitN(strings.TrimSpace(line), "|", 6)
		if len(fields) < 6 {
			continue
		}
		if index, err := strconv.Atoi(fields[1]); err == nil {
			tasks = append(tasks, Task{Array: fields[0], Index: index, State: fields[2], Reason: fields[3], User: fields[4], Command: fields[5]})
		}
	}
	return tasks
}

// Requeue sends one task back to the queue, and Slurm then sends it SIGTERM.
// It goes by the task's name: the last task's job id stands for its whole array.
func Requeue(ctx context.Context, task Task) error {
	_, err := ask(ctx, "scontrol", "requeue", task.Name())
	return err
}
