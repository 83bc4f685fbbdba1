package sweep

import (
	"slices"

	"rlsweep/results"
	"rlsweep/sweep/internal/activity"
	"rlsweep/sweep/internal/cluster"
)

// census sorts the jobs of one folder into a status.
type census struct {
	status  *Status
	queue   cluster.Queue
	folder  *results.Folder
	listing *results.Listing
	running map[string]*JobProgress
	awaited bool // an array is going to take all of the folder's jobs
}

func newCensus(status *Status, dir string, q cluster.Queue) (c census, err error) {
	c = census{status: status, queue: q, folder: results.Open(dir, ""), running: map[string]*JobProgress{}}
	var runningTasks []string
	for _, tasks := range q.Tasks {
		for _, task := range tasks {
			if !task.Waiting() {
				runningTasks = append(runningTasks, task.Name())
			}
		}
	}
	for _, report := range activity.Read(dir, runningTasks...) {
		if !q.Stopped(report.Task) {
			status.Attended = true
			for _, id := range report.Jobs {
				c.running[id] = &JobProgress{JobID: id, Host: report.Host}
			}
			for _, p := range report.Progress {
				c.running[p.JobID] = &JobProgress{
					JobID: p.JobID, Host: report.Host, Episodes: p.Episodes, Steps: p.Steps, RecentReturn: p.RecentReturn, Share: p.Share, SecondsLeft: p.SecondsLeft,
				}
			}
		}
	}
	if c.listing, err = c.folder.List(); err == nil {
		status.noteDamage(c.listing.Damaged...)
	}
	return c, err
}

// countAll counts every job of the folder's account. A job that its grid has since
// dropped is not pending, as no run would ever do it.
func (c census) countAll() error {
	account, err := c.folder.Plans().Account()
	if err != nil {
		return err
	}
	s := c.status
	s.noteDamage(account.Damaged...)
	for _, terms := range account.Current {
		note := "The search has not made its pick; the status of the grid file counts the jobs to come"
		if terms.Race != nil {
			note = "The race has not ended; the status of the grid file counts the jobs that may come"
		}
		if !terms.Ended() && !slices.Contains(s.Notes, note) {
			s.MoreStages, s.Notes = true, append(s.Notes, note)
		}
	}
	for job := range account.Jobs(c.listing) {
		_, _, held := c.queue.Holder(job.ID)
		abandoned := job.Earlier && !held && c.running[job.ID] == nil && !c.listing.Has(job.ID, results.HasEpisodes|results.HasDivergence)
		switch {
		case job.Config == nil:
			var failure results.Failure
			if !c.listing.Has(job.ID, results.HasEpisodes) {
				failure, _ = c.folder.Failures().Read(job.ID) // count tells of an error
			}
			c.count(job.ID, failure.Job.Label, failure.Job.Seed, results.Outputs{})
		case job.Config.Dropped && abandoned:
			s.Dropped++
		default:
			c.count(job.ID, job.Config.Label, job.Seed, job.Outputs)
			if abandoned {
				s.earlier++
			}
		}
	}
	return nil
}

func (c census) count(id, label string, seed int64, outputs results.Outputs) {
	s, state := c.status, c.listing.State(id, outputs)
	array, made, held := c.queue.Holder(id)
	switch {
	case state == results.Done:
		s.Done++
	case c.running[id] != nil:
		progress := *c.running[id]
		progress.Label, progress.Seed = label, seed
		s.Running, s.Progress = s.Running+1, append(s.Progress, progress)
	case state == results.Pending:
		s.addUntried(1, held || c.awaited)
	default:
		failure, err := c.folder.Failures().Read(id)
		if err != nil {
			failure.Message = err.Error()
		}
		if held && !failure.Since(array, made) { // the array is there to try it again
			s.Queued++
			return
		}
		s.Failed++
		s.Failures = append(s.Failures, FailedJob{JobID: id, Label: label, Seed: seed, Diverged: state == results.Diverged, Reason: failure.Message})
	}
}
