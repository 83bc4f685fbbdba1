// Package runner runs jobs side by side, and stores what comes of each in a run folder.
//
// [Run] takes the jobs in order. Each has its settings rebuilt from its params, and then
// waits for a worker, for its memory (memory.go) and for its CPUs and GPUs (node.go).
// An attempt (attempt.go) follows its progress and cost while it trains. What trains is
// behind one interface (training.go): a built-in agent, or the user's own program.
//
// A job ends in one of four ways (job.go). It finishes, and its rows are saved. It
// diverges, which is a result too. It fails, and stays to do, with a record of why. Or
// the run is stopped, and it is left to go on from its snapshot or checkpoint.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"rlsweep/results"
	"rlsweep/sweep/internal/machine"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/snapshot"
)

// stopGrace is how long jobs get to notice that the run was stopped. One that is
// stuck is left behind, which loses nothing, as files appear only whole. One
// that is saving its state is waited for.
const stopGrace = snapshot.RoundGrace + 500*time.Millisecond

// ErrRefused marks a run that did not start, since it could not have worked here.
var ErrRefused = errors.New("nothing ran")

// Refused wraps [ErrRefused] around its cause.
func Refused(cause error) error { return fmt.Errorf("%w: %w", ErrRefused, cause) }

// Options say how to run jobs.
type Options struct {
	Catalog     plan.Catalog
	Version     string    // of the program, for the files
	Workers     int       // 0 for the CPUs that the process was given
	RetryFailed bool      // run diverged jobs again too
	Log         io.Writer // gets progress, and the reasons for failures
	Findings    *Findings // of the stages before this one; nil if there are none

	// If set, these are told of each job that is run, one call at a time.
	// A job has advanced when it has saved more than any attempt before.
	Started, Advanced, Ended func(plan.Job)
}

// Summary counts a run's jobs. Done, Failed and Left add up to all of them.
type Summary struct {
	Ran    int // those of Done that this run finished
	Done   int
	Failed int // in this run, or diverged in an earlier one
	Left   int
}

// Run starts the jobs in order, as workers and memory allow, but for those that
// dir shows to need no running by then. A job that fails is recorded and counted;
// an error means that the run was cut short, by ctx or by a folder that takes no more.
func Run(ctx context.Context, dir string, jobs []plan.Job, o Options) (Summary, error) {
	if o.Findings == nil {
		o.Findings = new(Findings)
		defer o.Findings.Close()
	}
	r := &run{Options: o, folder: results.Open(dir, o.Version), tracker: newTracker(dir, jobs, o), memory: newBudget()}
	r.node = newNode(machine.CPUs(), visibleDevices())
	r.Workers = cmp.Or(r.Workers, machine.CPUs())
	defer LimitGarbage()()
	defer r.folder.Anchor()()
	ended := make(chan error, 1)
	go func() { ended <- r.all(ctx, jobs) }()

	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
		select {
		case err = <-ended:
		case <-time.After(stopGrace):
			r.saving.Lock()
			defer r.saving.Unlock()
		}
	}
	summary := r.tracker.close()
	if ctx.Err() != nil && summary.Left > 0 {
		return summary, ctx.Err()
	}
	return summary, err
}

type run struct {
	Options
	folder   *results.Folder
	tracker  *tracker
	memory   budget
	node     *node
	withheld withheld
	turns    sync.Map     // a channel for each training, which the job that runs it fills
	saving   sync.RWMutex // read-locked by each job that the run must wait for
}

func (r *run) all(ctx context.Context, jobs []plan.Job) error {
	r.clearAbandoned()
	group, ctx := errgroup.WithContext(ctx)
	workers := semaphore.NewWeighted(int64(r.Workers))
	for _, job := range r.openingFirst(jobs) {
		if workers.Acquire(ctx, 1) != nil || ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			leave := sync.OnceFunc(func() { workers.Release(1) })
			err := r.admit(ctx, job, leave)
			if err == nil { // else no other job may start
				leave()
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), r.withheld.err())
}

// admit runs a job once there is room for it, and fails one that can never fit.
// The job may give up its worker early, with leaveWorker.
func (r *run) admit(ctx context.Context, job plan.Job, leaveWorker func()) error {
	if r.isHopeless(job) {
		return nil
	}
	setup, err := r.Catalog.Restore(job.Config.Params)
	if err != nil {
		r.fail(job, Blame(job, err))
		return nil
	}
	least, most := r.needOf(ctx, job.Config, setup.Session)
	share := job.Config.Share
	if err := cmp.Or(r.memory.check(job.Config, least), r.memory.checkStated(share), r.node.check(share)); err != nil {
		r.fail(job, Blame(job, err))
		return nil
	}
	release, err := r.memory.take(ctx, most, share.Bytes())
	if err != nil {
		return err
	}
	defer release()
	if share.CPUs > r.node.cpus {
		r.warn(fmt.Sprintf("job_cpus is %d, and this process has %d, so such jobs run one at a time", share.CPUs, r.node.cpus))
	}
	place, leave, err := r.node.take(ctx, share)
	if err != nil {
		return err
	}
	leave = sync.OnceFunc(leave)
	defer leave()
	place.leave = func() {
		leave()
		leaveWorker()
	}
	return r.one(ctx, job, newTraining(setup), place)
}
