package sweep

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/code"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"

	"gonum.org/v1/gonum/floats"
)

// reviewCode puts the plan under the code that the project now has. It starts and writes nothing.
func (p *Plan) reviewCode(choice string) (err error) {
	if !slices.Contains([]code.Choice{code.Unsaid, code.New, code.Same}, code.Choice(choice)) {
		return fmt.Errorf("--code takes new or same, not %q", choice)
	}
	var programs []*code.Program
	for _, c := range p.sweep.Plan.Configs {
		if c.Users.Watched() {
			programs = append(programs, &c.Users.Program)
		}
	}
	if programs == nil {
		return nil
	}
	asked := code.Asked{Grid: p.grid.Path, Programs: programs, Seeds: p.sweep.Plan.Seeds, Choice: code.Choice(choice)}
	if p.review, err = code.NewReview(results.Open(p.sweep.Dir, ""), asked); err == nil {
		p.sweep.Plan.SetCode(p.review.Edition)
	}
	return err
}

// codeNotes tells of an edit that a run would meet.
func (p *Plan) codeNotes() []string {
	switch {
	case p.review != nil && p.review.Question() != nil:
		return []string{p.review.Question().Error()}
	case p.review == nil || p.review.Change() == "":
		return nil
	}
	return []string{p.review.Change()}
}

// folderCodeNotes is codeNotes for all that a folder has run from the working folder.
func folderCodeNotes(dir string) []string {
	review, err := code.NewReview(results.Open(dir, ""), code.Asked{})
	if err != nil {
		return nil
	}
	return (&Plan{review: review}).codeNotes()
}

// warnOfEdits comes before a stored job's environment is opened, which is as the project now has it.
func warnOfEdits(log io.Writer, folder *results.Folder, job results.Job) {
	const named = 3
	if files := code.EditedSince(folder, job.ID); len(files) > 0 {
		fmt.Fprintf(log, "warning: job %s ran before an edit of %s, so returns may differ\n", job.ID, rank.Printable(words.Listed(files, named)))
	}
}

// askAboutCode is what is left of holdCode for a run that writes nothing.
func (p *Plan) askAboutCode(log io.Writer) error {
	if p.review != nil && p.review.Question() != nil {
		return runner.Refused(p.review.Question())
	}
	for _, note := range p.codeNotes() {
		fmt.Fprintln(log, note)
	}
	return nil
}

// holdCode comes before any job runs or is queued. It copies the user's code.
func (p *Plan) holdCode(ctx context.Context, version string, queued bool, log io.Writer) error {
	folder := results.Open(p.sweep.Dir, version)
	start := code.Start{Grid: p.grid, Queued: queued, Warn: func(text string) { fmt.Fprintln(log, "warning:", text) }}
	checked := map[string]bool{}
	for _, c := range p.sweep.Plan.Configs {
		if c.Users == nil {
			continue
		}
		program := c.Users.Words
		if c.Users.Gym {
			program = []string{c.Users.Launch.GymPython()}
		}
		if key := fmt.Sprint(c.Users.Launch, program[0]); !checked[key] {
			if err := c.Users.Launch.Check(program); err != nil {
				return runner.Refused(err)
			}
			checked[key] = true
		}
		if c.Users.Watched() {
			start.Programs = append(start.Programs, code.Started{Program: &c.Users.Program, Launch: c.Users.Launch})
		}
	}
	if p.review == nil {
		return nil
	}
	start.Unrecorded = func(recorded func(string) bool) ([]code.Finished, error) { return p.unrecorded(folder, recorded) }
	if err := p.review.Begin(ctx, folder, start); err != nil {
		return cmp.Or(ctx.Err(), runner.Refused(err))
	}
	if change := cmp.Or(p.review.Change(), p.review.Sameness()); change != "" {
		fmt.Fprintln(log, change)
	}
	p.sweep.Plan.SetCode(p.review.Edition)
	return nil
}

// saveGrid comes once a sweep is sure to start. holdCode has stored the grid of one that runs the user's code.
func (p *Plan) saveGrid(version string) {
	if p.review == nil {
		_ = code.SaveGrid(results.Open(p.sweep.Dir, version), p.grid) // saving a job tells of a folder that takes no files
	}
}

// unrecorded finds the finished jobs that ran the user's code with nobody watching.
func (p *Plan) unrecorded(top *results.Folder, recorded func(jobID string) bool) (jobs []code.Finished, err error) {
	rungs, _ := top.Rungs() // status tells of damage
	resolver, configs := plan.NewResolver(p.sweep.Catalog), map[string]plan.Config{}
	for _, dir := range append(rungs, top.Dir()) {
		folder := results.Open(dir, "")
		listing, listErr := folder.List()
		account, err := folder.Plans().Account()
		if err := cmp.Or(listErr, err); err != nil {
			return nil, err
		}
		for held := range account.Jobs(listing) {
			if held.Config != nil && configs[held.Config.ID].ID != "" && !configs[held.Config.ID].Users.Watched() ||
				recorded(held.ID) || !listing.Has(held.ID, results.HasEpisodes|results.HasDivergence) {
				continue
			}
			job, seconds, err := costOf(folder, held.ID)
			if _, known := configs[job.ConfigID]; err == nil && !known {
				configs[job.ConfigID], _ = resolver.Stored(job.Params) // else this program cannot run it
			}
			if users := configs[job.ConfigID].Users; users.Watched() {
				use := results.CodeUse{JobID: job.ID, ConfigID: job.ConfigID, Code: users.Digest, Seconds: seconds}
				jobs = append(jobs, code.Finished{CodeUse: use, Program: &users.Program, Params: job.Params})
			}
		}
	}
	return jobs, nil
}

// costOf returns a job that has ended, with its time by the wall clock.
func costOf(folder *results.Folder, jobID string) (_ results.Job, seconds float64, _ error) {
	file, job, err := folder.Episodes().Open(jobID)
	if err != nil {
		failure, err := folder.Failures().Divergence(jobID)
		return failure.Job, 0, err
	}
	for _, attempt := range file.Attempts() {
		seconds += attempt.Ended.Sub(attempt.Began).Seconds()
	}
	return job, max(seconds, floats.Sum(file.Column("play_seconds").Floats)+floats.Sum(file.Column("train_seconds").Floats)), nil
}
