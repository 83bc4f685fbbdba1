package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// ErrOutside says that this process is not part of a Slurm job.
var ErrOutside = errors.New("not in a Slurm job")

// Job is the Slurm job that this process runs in. It comes from scontrol, since
// the environment lacks most of it and may hold stale values from a parent job.
type Job struct {
	Task      Task // with no Array unless the job is part of an array
	Throttle  int
	Submitted int64 // in Unix seconds; a requeue renews it
	Restarts  int

	fields record
}

// record is one item of "scontrol show". Fields that Slurm shows as unset are absent.
type record map[string]string

// These fields are free text, which runs to the end of its line.
var field = regexp.MustCompile(`(?m)(?:^|\s)(?:(JobName|(?:Admin|System)?Comment|Extra|Command|SubmitLine|WorkDir|StdIn|StdOut|StdErr)=(.*)|([^\s=]+)=(\S*))`)

func parseRecord(text string) record {
	fields := record{}
	for _, match := range field.FindAllStringSubmatch(text, -1) {
		name, value := match[1]+match[3], strings.TrimSpace(match[2]+match[4])
		if value != "" && value != "(null)" && value != "N/A" {
			fields[name] = value
		}
	}
	return fields
}

func (r record) task() Task {
	index, _, _ := strings.Cut(r["ArrayTaskId"], "%")
	_, user, _ := strings.Cut(r["UserId"], "(")
	return Task{Array: r["ArrayJobId"], Index: number(index), User: strings.TrimSuffix(user, ")"), Command: cmp.Or(r["Command"], "(null)")}
}

// processes is how many the job has room for, as "sbatch -n" sets.
func (r record) processes() int { return max(number(r["NumTasks"]), 1) }

// Nodes is how many the job was given.
func (j Job) Nodes() int { return number(j.fields["NumNodes"]) }

// CurrentJob asks Slurm about the job that this process runs in.
func CurrentJob(ctx context.Context) (Job, error) {
	id := os.Getenv("SLURM_JOB_ID")
	if id == "" {
		return Job{}, ErrOutside
	}
	answer, err := ask(ctx, "scontrol", "show", "job", id)
	if err != nil {
		return Job{}, err
	}
	return parseJob(answer, id)
}

// parseJob picks one job's record, as the id of an array's last task shows all its tasks.
func parseJob(answer, id string) (Job, error) {
	for text := range strings.SplitSeq(answer, "\n\n") {
		fields := parseRecord(text)
		if fields["JobId"] != id {
			continue
		}
		job := Job{Task: fields.task(), fields: fields, Restarts: number(fields["Restarts"])}
		job.Throttle, _ = strconv.Atoi(fields["ArrayTaskThrottle"])
		job.Submitted, _ = strconv.ParseInt(fields["SubmitTime"], 10, 64)
		return job, nil
	}
	return Job{}, fmt.Errorf("scontrol does not show job %s", id)
}

// Script returns the path of the batch script, which Slurm shows run together with its arguments.
func (j Job) Script(args []string) string {
	return strings.TrimSpace(strings.TrimSuffix(j.fields["Command"], strings.Join(args, " ")))
}

// CurrentTask returns the array task that this process runs in, and how often it
// has been requeued, without a call to Slurm.
func CurrentTask() (task Task, restarts int, err error) {
	task.Array = os.Getenv("SLURM_ARRAY_JOB_ID")
	task.Index, err = strconv.Atoi(os.Getenv("SLURM_ARRAY_TASK_ID"))
	if err != nil {
		return Task{}, 0, ErrOutside
	}
	return task, number(os.Getenv("SLURM_RESTART_COUNT")), nil
}
