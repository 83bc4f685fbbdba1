package runner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"slices"

	"golang.org/x/sync/semaphore"

	"rlsweep/rl"
	"rlsweep/sweep/internal/machine"
	"rlsweep/sweep/internal/plan"
)

const mebibyte = 1 << 20

// need is the memory that a job takes.
type need struct {
	own      float64 // in this process
	programs float64 // in the processes of its environment, which have ulimits of their own
}

// budget shares out the process's memory among jobs.
type budget struct {
	total, headroom float64 // for this process with its children, and for its own heap
	parts           *semaphore.Weighted
}

// wholeBudget is how many parts a budget has.
const wholeBudget = 1 << 30

func newBudget() budget {
	return budget{machine.Memory(), machine.Headroom(), semaphore.NewWeighted(wholeBudget)}
}

// heap is the most that jobs may take in this process.
func (b budget) heap() float64 { return min(b.total-plan.ProgramBytes, b.headroom) }

// check refuses a job that would not fit even alone.
func (b budget) check(config *plan.Config, n need) error {
	job := fmt.Sprintf("a job of %s (config %s) needs about", config.Label, config.ID)
	switch all := n.own + n.programs + plan.ProgramBytes; {
	case all > b.total && n.programs > 0:
		return fmt.Errorf("%s %.0f MiB of memory, %.0f of them in its environment's programs, and this process may use %.0f MiB; use smaller sizes or fewer envs, or ask for more memory",
			job, math.Ceil(all/mebibyte), n.programs/mebibyte, b.total/mebibyte)
	case all > b.total:
		return fmt.Errorf("%s %.0f MiB of memory, and this process may use %.0f MiB; use smaller sizes, or ask for more memory",
			job, math.Ceil(all/mebibyte), b.total/mebibyte)
	case n.own > b.headroom:
		return fmt.Errorf("%s %.0f MiB of memory, and ulimit -v or -d leaves this process %.0f MiB; use smaller sizes, or raise the limit",
			job, math.Ceil(n.own/mebibyte), b.headroom/mebibyte)
	}
	return nil
}

// checkStated refuses a job whose job_memory would not fit even alone.
func (b budget) checkStated(s plan.Share) error {
	if s.Bytes() > b.total {
		return fmt.Errorf("job_memory is %s, and this process may use %.0f MiB; lower it, or ask for more memory", s.Memory, b.total/mebibyte)
	}
	return nil
}

// take waits until a job that passed the checks fits beside those under way. The
// bytes that its grid states are a part of the whole, so that two jobs of 2G fit in 4G.
func (b budget) take(ctx context.Context, n need, stated float64) (release func(), err error) {
	share := max((n.own+n.programs)/max(1, b.total-plan.ProgramBytes), n.own/b.headroom, stated/b.total)
	parts := int64(min(share, 1) * wholeBudget)
	return func() { b.parts.Release(parts) }, b.parts.Acquire(ctx, parts)
}

// LimitGarbage has the collector work harder near the process's limit, where it would
// otherwise let the heap grow to twice what is live.
func LimitGarbage() (restore func()) {
	// The limit is a soft one. A ulimit also counts the gaps in the heap, which is never compacted or unmapped.
	const ofMemory, ofUlimit = 0.8, 0.6
	b, before := newBudget(), debug.SetMemoryLimit(-1)
	if limit := min(ofMemory*b.heap(), ofUlimit*b.headroom) + float64(heldByRuntime()); limit < float64(before) {
		debug.SetMemoryLimit(int64(limit))
	}
	return func() { debug.SetMemoryLimit(before) }
}

// heldByRuntime is the memory that counts toward the collector's limit already.
func heldByRuntime() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.Sys - stats.HeapReleased
}

// CheckAnyFits refuses jobs if none of them would fit in this process's memory.
func CheckAnyFits(jobs []plan.Job) error {
	if len(jobs) == 0 {
		return nil
	}
	least := slices.MinFunc(jobs, func(a, b plan.Job) int { return cmp.Compare(a.Config.Cost.Bytes, b.Config.Cost.Bytes) })
	return newBudget().check(least.Config, need{own: least.Config.Cost.Bytes})
}

// needOf completes the plan's estimate with what only the environment's program can
// tell. Learning may make episodes longer or shorter than those of random play, so
// a job is refused for the lesser need, and given room for the greater.
func (r *run) needOf(ctx context.Context, config *plan.Config, s rl.Session) (least, most need) {
	planned := need{own: config.Cost.Bytes}
	if config.Runs != plan.UsersEnv || r.memory.check(config, planned) != nil {
		return planned, planned
	}
	found := r.probe(ctx, config, s)
	if found.Spec.ObservationSize == 0 || s.Agent.Check(found.Spec) != nil {
		return planned, planned
	}
	envs := 1
	if several, ok := s.Agent.(interface{ Lanes() int }); ok {
		envs = several.Lanes()
	}
	if config.Outputs.EvalEpisodes > 0 {
		envs++
	}
	processes := min(envs, cmp.Or(found.spread(config.Share.CPUs).Processes, envs))
	if envs > 1 && found.Obstacle != "" && found.Difference == "" {
		r.say(config.Env+found.Obstacle, "note: each "+config.Env+" of a job gets a process of its own, which is slower, since "+found.Obstacle)
	}
	programs := float64(processes)*found.Bytes + float64(envs-processes)*found.LaneBytes
	typical, atRandom := plan.Estimate(s, config.Outputs, found.Spec, 0), plan.Estimate(s, config.Outputs, found.Spec, found.Length)
	return need{min(typical.Bytes, atRandom.Bytes), programs}, need{max(typical.Bytes, atRandom.Bytes), programs}
}
