package about

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"rlsweep/results"
)

// Logs writes what a job's programs printed, and why its last attempt failed, if it did.
// wanted is the start of a job's id, or of a config's for each of its jobs. Remarks go to log.
func Logs(out, log io.Writer, dir, wanted string) error {
	jobs, err := findJobs(results.Open(dir, ""), wanted)
	if err != nil {
		return err
	}
	for _, job := range jobs {
		if len(jobs) > 1 {
			fmt.Fprintf(out, "[sweep: job %s, seed %d]\n", job.ID, job.Seed)
		}
		text, err := job.folder.Logs().Read(job.ID)
		if errors.Is(err, fs.ErrNotExist) {
			fmt.Fprintf(log, "Job %s has no log: its programs have printed nothing, or it runs none\n", job.ID)
		} else if err != nil {
			return err
		}
		if failure, err := job.folder.Failures().Read(job.ID); err == nil {
			first, _, _ := strings.Cut(failure.Message, "\n")
			text = fmt.Appendf(text, "[sweep: failed on %s: %s]\n", failure.Host, first)
		}
		if _, err := out.Write(text); err != nil {
			return err
		}
	}
	return nil
}

type foundJob struct {
	results.HeldJob
	folder *results.Folder
}

func findJobs(top *results.Folder, typed string) (found []foundJob, err error) {
	wanted := strings.ToLower(strings.TrimSuffix(filepath.Base(typed), filepath.Ext(typed))) // as the shell completes it
	rungs, _ := top.Rungs()                                                                  // status tells of damage
	var matches []string
	for _, dir := range append([]string{top.Dir()}, rungs...) {
		folder := results.Open(dir, "")
		listing, err := folder.ListForReading()
		if err != nil {
			return nil, err
		}
		account, err := folder.Plans().Account()
		if err != nil {
			return nil, err
		}
		for job := range account.Jobs(listing) {
			id := job.ID
			if !strings.HasPrefix(id, wanted) && job.Config != nil {
				id = job.Config.ID
			}
			if strings.HasPrefix(id, wanted) {
				found, matches = append(found, foundJob{job, folder}), append(matches, id)
			}
		}
	}
	slices.Sort(matches)
	switch n := len(slices.Compact(matches)); {
	case n == 0:
		return nil, results.BadRequest("no job or config in %s has the id %q; `sweep status` names the failed jobs, and `sweep plan GRID --json` all", top.Dir(), typed)
	case n > 1:
		return nil, results.BadRequest("%d ids in %s start with %q; give more of the id", n, top.Dir(), typed)
	}
	return found, nil
}
