package cluster

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"rlsweep/results/words"
	"rlsweep/slurm"
	"rlsweep/sweep/internal/order"
	"rlsweep/sweep/internal/plan"
)

// Queue is what Slurm still has of a run folder's arrays. The zero value has nothing.
type Queue struct {
	orders   []order.Placed            // oldest first
	known    map[string]order.Order    // every array of the folder, by job id
	Tasks    map[string][]slurm.Task   // those that have not ended, by array
	made     map[string]time.Time      // when each of those arrays was planned
	holder   map[string]string         // the array that is going to run a job, by the job's id
	awaiting map[string]order.Settings // the arrays that have yet to share out their stages
}

// ReadQueue asks Slurm, but only if the folder has ever had an array. It passes
// over the tasks named as ending.
func ReadQueue(ctx context.Context, runDir string, ending ...string) (Queue, error) {
	orders, err := placedOrders(ctx, runDir)
	if err != nil {
		return Queue{}, err
	}
	q := Queue{
		orders: orders, known: map[string]order.Order{}, Tasks: map[string][]slurm.Task{},
		made: map[string]time.Time{}, holder: map[string]string{}, awaiting: map[string]order.Settings{},
	}
	for _, o := range orders {
		q.known[o.ID] = o.Order
	}
	tasks, err := slurm.Queue(ctx, slices.Sorted(maps.Keys(q.known)))
	if err != nil {
		return Queue{}, err
	}
	ours := map[string]bool{}
	for _, task := range tasks {
		if _, judged := ours[task.Array]; !judged {
			i := slices.IndexFunc(orders, func(o order.Placed) bool { return o.Owns(task) })
			if ours[task.Array] = i >= 0; i >= 0 {
				q.known[task.Array] = orders[i].Order
			}
		}
		if ours[task.Array] && !slices.Contains(ending, task.Name()) {
			q.Tasks[task.Array] = append(q.Tasks[task.Array], task)
		}
	}
	for _, array := range q.Arrays() {
		if err := q.noteWork(array); err != nil {
			return Queue{}, err
		}
	}
	return q, nil
}

// placedOrders returns the folder's orders that have arrays. One whose id was
// lost, to a silent sbatch or a kill, is looked for by its script.
func placedOrders(ctx context.Context, runDir string) ([]order.Placed, error) {
	orders, err := order.All(runDir)
	nameless := func(o order.Placed) bool { return o.ID == "" }
	if slices.ContainsFunc(orders, nameless) {
		mine, _ := slurm.Mine(ctx) // if Slurm is silent, the tasks save the id when they start
		for i, o := range orders {
			if nameless(o) {
				orders[i].ID = slurm.ArrayOf(o.Script(), mine)
			}
		}
	}
	return slices.DeleteFunc(orders, nameless), err
}

func (q Queue) noteWork(array string) error {
	o, indices := q.known[array], q.indices(array)
	if len(indices) == 0 {
		return nil
	}
	settings, err := o.Settings()
	if err != nil {
		return err
	}
	if q.made[array] = settings.Made; !o.Shared() {
		q.awaiting[array] = settings
		return nil
	}
	ids, err := o.JobIDs(indices)
	for _, id := range ids {
		q.holder[id] = array
	}
	return err
}

// Arrays returns the job ids of the arrays that have tasks left.
func (q Queue) Arrays() []string { return slices.Sorted(maps.Keys(q.Tasks)) }

// indices returns those of an array's tasks that can be counted on to run.
func (q Queue) indices(array string) []int {
	var indices []int
	for _, task := range q.Tasks[array] {
		if !task.Leaving() {
			indices = append(indices, task.Index)
		}
	}
	slices.Sort(indices)
	return indices
}

// EverUsed reports whether the folder has had an array.
func (q Queue) EverUsed() bool { return len(q.known) > 0 }

// Holder returns the array that is going to run a job, if any, and when that was planned.
func (q Queue) Holder(jobID string) (array string, made time.Time, held bool) {
	array, held = q.holder[jobID]
	return array, q.made[array], held
}

// Stopped reports whether a task belongs to the folder and Slurm is not running it.
func (q Queue) Stopped(name string) bool {
	array, _, _ := strings.Cut(name, "_")
	_, known := q.known[array]
	return known && !slices.ContainsFunc(q.Tasks[array], func(t slurm.Task) bool { return t.Name() == name && !t.Waiting() })
}

// unheld returns the jobs that no task in the queue has, and warns of the others.
func (q Queue) unheld(jobs []plan.Job, log io.Writer) []plan.Job {
	held := map[string]int{}
	jobs = slices.DeleteFunc(jobs, func(job plan.Job) bool {
		array, ok := q.holder[job.ID]
		if ok {
			held[array]++
		}
		return ok
	})
	for _, array := range slices.Sorted(maps.Keys(held)) {
		warnQueued(log, array, words.Counted(held[array], "job"))
	}
	return jobs
}

func warnQueued(log io.Writer, array, work string) {
	fmt.Fprintf(log, "warning: array %s is still queued or running, and keeps its %s; to take that work from it, scancel %[1]s and submit again\n", array, work)
}

// shareOut divides jobs among the tasks with the given indices.
func shareOut(dir string, jobs []plan.Job, indices []int) order.Shares {
	shares := order.Shares{}
	for i, packed := range slurm.Pack(jobs, jobSeconds, len(indices)) {
		shares[indices[i]] = order.Share{Dir: dir, Jobs: packed}
	}
	return shares
}

func jobSeconds(job plan.Job) float64 { return job.Config.Seconds() }
