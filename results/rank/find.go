package rank

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"rlsweep/results"
)

// FindJob takes a job's id, a config's id or "best". The start of an id will do.
// A config stands for its highest-scoring job.
func FindJob(ctx context.Context, f *results.Folder, wanted string) (jobID string, err error) {
	listing, err := f.ListForReading()
	if err != nil {
		return "", err
	}
	wanted = strings.ToLower(strings.TrimSuffix(filepath.Base(wanted), ".parquet")) // as the shell completes it
	jobs := listing.With(results.HasEpisodes | results.HasCheckpoints)
	if slices.Contains(jobs, wanted) {
		return wanted, nil
	}
	jobs = slices.DeleteFunc(jobs, func(id string) bool { return !strings.HasPrefix(id, wanted) })
	if len(listing.With(results.HasEpisodes)) > 0 {
		ofConfigs, err := bestJobsOf(ctx, f, wanted)
		if err != nil {
			return "", err
		}
		jobs = append(jobs, ofConfigs...)
	}
	slices.Sort(jobs)
	switch jobs = slices.Compact(jobs); len(jobs) {
	case 0:
		return "", results.BadRequest("no finished job or config in %s has the id %q; `sweep best` lists them, or give \"best\"", f.Dir(), wanted)
	case 1:
		return jobs[0], nil
	}
	return "", results.BadRequest("%d ids in %s start with %q; give more of the id", len(jobs), f.Dir(), wanted)
}

func bestJobsOf(ctx context.Context, f *results.Folder, wanted string) (jobIDs []string, err error) {
	r, err := Read(ctx, Query{}, f)
	if err != nil {
		return nil, err
	}
	if best, ok := r.BestJob(); ok && wanted == "best" {
		return []string{best}, nil
	}
	for _, g := range r.Groups {
		for _, c := range g.Configs {
			if run, finished := c.BestRun(); finished && strings.HasPrefix(c.ID, wanted) {
				jobIDs = append(jobIDs, run.JobID)
			}
		}
	}
	return jobIDs, nil
}

// FindCheckpoints returns after how many episodes each of a job's checkpoints was saved, in order.
func FindCheckpoints(ctx context.Context, f *results.Folder, wanted string) (jobID string, saved []int, err error) {
	if jobID, err = FindJob(ctx, f, wanted); err != nil {
		return "", nil, err
	}
	if saved, err = f.Checkpoints().List(jobID); err != nil {
		return "", nil, err
	}
	if len(saved) == 0 {
		return "", nil, results.BadRequest("job %s has no checkpoint; built-in agents save one unless the grid has checkpoint: false", jobID)
	}
	return jobID, saved, nil
}

// BestJob returns the id of the highest-scoring job of the first task's leader,
// or false if every job diverged or failed.
func (r *Ranking) BestJob() (jobID string, ok bool) {
	for _, g := range r.Groups {
		for _, c := range g.Configs {
			if run, finished := c.BestRun(); finished {
				return run.JobID, true
			}
		}
	}
	return "", false
}
