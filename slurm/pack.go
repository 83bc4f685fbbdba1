package slurm

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
)

const (
	// Less work than this for each CPU is not worth a trip through the scheduler.
	leastSeconds = 30
	// Many sites let a user queue only a thousand tasks or so.
	usualMostTasks = 500
)

// Tasks chooses how many tasks should share jobs of the given total cost.
func Tasks(jobs int, seconds float64, cpus int) int {
	worthwhile := math.Ceil(min(seconds/leastSeconds, float64(jobs)) / float64(cpus))
	return int(max(1, min(worthwhile, usualMostTasks)))
}

// Pack deals jobs out to tasks and returns each task's, costliest first. Each
// job in turn, costliest first, goes to the task with the least so far. No two
// loads then differ by more than one job's cost. It takes O(n log n).
func Pack[Job any](jobs []Job, cost func(Job) float64, tasks int) [][]Job {
	jobs = slices.Clone(jobs)
	slices.SortStableFunc(jobs, func(a, b Job) int { return cmp.Compare(cost(b), cost(a)) })
	shares := make([][]Job, tasks)
	loads := make(loadHeap, tasks)
	for i := range loads {
		loads[i].task = i
	}
	for _, job := range jobs {
		least := &loads[0]
		shares[least.task] = append(shares[least.task], job)
		least.cost += cost(job)
		least.jobs++
		heap.Fix(loads, 0)
	}
	return shares
}

type load struct {
	cost       float64
	jobs, task int
}

// loadHeap has the least load on top. Its size is fixed.
type loadHeap []load

func (h loadHeap) Len() int      { return len(h) }
func (h loadHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h loadHeap) Push(any)      { panic("slurm: the number of tasks is fixed") }
func (h loadHeap) Pop() any      { panic("slurm: the number of tasks is fixed") }

func (h loadHeap) Less(i, j int) bool {
	a, b := h[i], h[j]
	return cmp.Or(cmp.Compare(a.cost, b.cost), a.jobs-b.jobs, a.task-b.task) < 0
}
