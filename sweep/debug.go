package sweep

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"rlsweep/results"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"
	"rlsweep/sweep/internal/trainer"
)

// DebugOptions say which job [Plan.Debug] runs, and where its input and output go.
type DebugOptions struct {
	Job      string // the start of a job's id, or of a config's; the first job if empty
	Print    bool   // write the shell line that would run it, and run nothing
	In       io.Reader
	Out, Log io.Writer
}

// Debug runs one job in the foreground, on the code as it is now, and stores nothing.
func (p *Plan) Debug(ctx context.Context, o DebugOptions) error {
	job, err := p.findJob(strings.ToLower(o.Job))
	if err != nil {
		return err
	}
	setup, err := p.sweep.Catalog.Restore(job.Config.Params)
	if err != nil {
		return err
	}
	if o.Print {
		return printShellLine(o.Out, job, setup)
	}
	dir, err := os.MkdirTemp("", "sweep-debug-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the system clears what stays

	// A plan of this one config, in a folder of its own, starts the job just as a run would.
	alone := &Plan{sweep: p.sweep, grid: p.grid}
	alone.sweep.Dir, alone.sweep.Plan = dir, &plan.Plan{Seeds: []int64{job.Seed}, Configs: []plan.Config{*job.Config}}
	if err := cmp.Or(alone.reviewCode(""), alone.holdCode(ctx, "", false, o.Log)); err != nil {
		return err
	}
	job.Config = &alone.sweep.Plan.Configs[0]
	return runner.Debug(ctx, results.Open(dir, ""), job, setup, trainer.Terminal{In: o.In, Out: o.Out, Err: o.Log})
}

func printShellLine(w io.Writer, job plan.Job, setup plan.Setup) error {
	if setup.Trainer == nil {
		return results.BadRequest("job %s trains inside sweep, so no shell line would run it; leave out --print", job.ID)
	}
	request := setup.Request
	request.JobID, request.Seed = job.ID, job.Seed
	line, err := setup.Trainer.ShellLine(request, setup.Launch, filepath.Join(os.TempDir(), "sweep-debug-"+job.ID))
	if err == nil {
		_, err = fmt.Fprintln(w, line)
	}
	return err
}

// findJob also takes the id that a job had before an edit, since one edits in order to debug.
func (p *Plan) findJob(wanted string) (plan.Job, error) {
	jobs := p.sweep.Plan.Jobs()
	if stage, _ := p.sweep.Schedule().Current(); stage.Plan != nil { // the grid's own jobs are known in any case
		jobs = append(stage.Jobs(), jobs...)
	}
	if wanted == "" {
		return jobs[0], nil
	}
	found := map[string]plan.Job{} // by the id without the code's digest
	add := func(job plan.Job, jobID, configID string) {
		name := job.Config.ID
		if job.Config.Users != nil {
			name = job.Config.Users.Unedited
		}
		if !strings.HasPrefix(configID, wanted) {
			name = results.JobID(name, job.Seed)
		}
		if _, known := found[name]; !known && (strings.HasPrefix(jobID, wanted) || strings.HasPrefix(configID, wanted)) {
			found[name] = job
		}
	}
	for _, job := range jobs {
		add(job, job.ID, job.Config.ID)
		if users := job.Config.Users; users != nil {
			add(job, results.JobID(users.Unedited, job.Seed), users.Unedited)
		}
	}
	for stored := range p.storedJobs(wanted) {
		if job, ours := p.asOurs(stored); ours {
			add(job, stored.ID, stored.ConfigID)
		}
	}
	if len(found) > 1 {
		return plan.Job{}, results.BadRequest("%d ids start with %q; give more of the id", len(found), wanted)
	}
	for _, job := range found {
		return job, nil
	}
	return plan.Job{}, results.BadRequest("no job or config of %s has the id %q; `%s --json` lists them", p.sweep.Grid, wanted, p.sweep.Command("plan"))
}

// storedJobs yields the folder's finished and failed jobs whose own id, or whose config's, starts so.
func (p *Plan) storedJobs(wanted string) iter.Seq[results.Job] {
	return func(yield func(results.Job) bool) {
		rungs, _ := results.Open(p.sweep.Dir, "").Rungs() // status tells of damage
		for _, dir := range append(rungs, p.sweep.Dir) {
			folder := results.Open(dir, "")
			listing, listErr := folder.List()
			account, err := folder.Plans().Account()
			if listErr != nil || err != nil {
				continue
			}
			for held := range account.Jobs(listing) {
				if !strings.HasPrefix(held.ID, wanted) && (held.Config == nil || !strings.HasPrefix(held.Config.ID, wanted)) {
					continue
				}
				_, job, err := folder.Episodes().Open(held.ID)
				if failure, failed := folder.Failures().Read(held.ID); failed == nil {
					job, err = failure.Job, nil
				}
				if err == nil && !yield(job) {
					return
				}
			}
		}
	}
}

// asOurs rebuilds a stored job if the grid runs the same program in the same way. A folder alone must never choose what runs.
func (p *Plan) asOurs(stored results.Job) (plan.Job, bool) {
	config, err := plan.NewResolver(p.sweep.Catalog).Stored(stored.Params)
	same := func(own plan.Config) bool {
		return own.Users != nil && own.Users.Name == config.Users.Name && reflect.DeepEqual(own.Users.Launch, config.Users.Launch)
	}
	ours := err == nil && (config.Users == nil || slices.ContainsFunc(p.sweep.Plan.Configs, same))
	return plan.Job{ID: stored.ID, Seed: stored.Seed, Config: &config}, ours
}
