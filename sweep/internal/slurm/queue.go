package slurm

import (
	"context"
	"strconv"
	"strings"
)

// Task is an array task that has not ended.
type Task struct {
	Array  string // the array's job id
	Index  int
	State  string // such as PENDING, RUNNING or COMPLETING
	Reason string // why it is pending
}

// Name is the task's name for scancel and scontrol.
func (t Task) Name() string { return t.Array + "_" + strconv.Itoa(t.Index) }

// Waiting reports whether the task has yet to start, or to start again.
func (t Task) Waiting() bool { return t.State == "PENDING" || strings.HasPrefix(t.State, "REQUEUE") }

// Leaving reports whether the task has been told to stop. It may yet be requeued.
func (t Task) Leaving() bool { return t.State == "COMPLETING" }

// Queue returns the tasks of the given arrays that are waiting or running.
func Queue(ctx context.Context, arrays []string) ([]Task, error) {
	if len(arrays) == 0 {
		return nil, nil
	}
	// Without --array, squeue folds pending tasks into one line and cuts it short.
	answer, err := ask(ctx, "squeue", "--noheader", "--all", "--array", "--format=%F|%K|%T|%r", "--jobs="+strings.Join(arrays, ","))
	if err != nil && !strings.Contains(err.Error(), "Invalid job id") { // Slurm forgets a job minutes after it ends
		return nil, err
	}
	return parseQueue(answer), nil
}

func parseQueue(answer string) []Task {
	var tasks []Task
	for line := range strings.Lines(answer) {
		fields := strings.SplitN(strings.TrimSpace(line), "|", 4)
		if len(fields) < 4 {
			continue
		}
		if index, err := strconv.Atoi(fields[1]); err == nil {
			tasks = append(tasks, Task{Array: fields[0], Index: index, State: fields[2], Reason: fields[3]})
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
