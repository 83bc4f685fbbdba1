package rank

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/results/internal/where"
	"rlsweep/results/score"
)

// Query says which jobs to rank, and by what.
type Query struct {
	Rule   score.Rule // if zero, that of the first folder's search
	Where  []string   // conditions, as for [where.Parse]
	Curves bool       // runs keep their curves
	Memo   *Memo      // may be nil

	// EpisodeLimit, if set, gives the max_steps of an environment with these options, if it is known.
	EpisodeLimit func(env string, options param.Object) (steps int, known bool)
}

// Memo serves one who asks the same query again and again. A finished job's rows
// never change, so each need be read only once.
type Memo struct{ jobs sync.Map }

func (m *Memo) load(key string) (scoredJob, bool) {
	if m == nil {
		return scoredJob{}, false
	}
	known, _ := m.jobs.Load(key)
	job, ok := known.(scoredJob)
	return job, ok
}

func (m *Memo) store(key string, job scoredJob) {
	if m != nil {
		m.jobs.Store(key, job)
	}
}

// Read ranks the finished and diverged jobs of one or more folders. A job that several of them
// hold counts once. Files that cannot be read are left out, and named in the ranking's notes.
func Read(ctx context.Context, q Query, folders ...*results.Folder) (*Ranking, error) {
	if err := q.Rule.Check(); err != nil {
		return nil, err
	}
	filter, err := where.Parse("--where", q.Where)
	if err != nil {
		return nil, err
	}
	t := newTally(q, filter)
	for _, folder := range folders {
		if err := t.read(ctx, folder); err != nil {
			return nil, err
		}
	}
	if err := filter.Unmet(); err != nil {
		return nil, err
	}
	t.notePlanned()
	t.noteTasks()
	t.noteSearches()
	t.All = slices.SortedFunc(maps.Values(t.configs), func(a, b *Config) int { return cmp.Compare(a.ID, b.ID) })
	t.Groups = Rank(t.All, t.Rule)
	return &t.Ranking, t.checkScored()
}

func (t *tally) read(ctx context.Context, folder *results.Folder) error {
	listing, err := folder.ListForReading()
	if err != nil {
		return err
	}
	account, err := folder.Plans().Account()
	if err != nil {
		return err
	}
	if t.adoptRule(account); t.Rule.Evals && len(listing.With(results.HasEvals)) == 0 {
		return folder.NoEvaluations()
	}
	read := func(jobID string) (scoredJob, error) {
		finished := listing.Has(jobID, results.HasEpisodes)
		key := folder.Path(jobID)
		if known, ok := t.query.Memo.load(key); ok {
			return known, nil
		}
		s := t.readJob(folder, account, jobID, finished)
		if finished && s.err == nil {
			t.query.Memo.store(key, s)
		}
		return s, nil
	}
	readable, skipped := t.readable, len(t.Skipped)
	if err := results.InOrder(ctx, listing.With(results.HasEpisodes|results.HasDivergence), read, t.add); err != nil {
		return err
	}
	switch {
	case t.readable == readable && len(t.Skipped) > skipped:
		return fmt.Errorf("no result in %s can be read; the first is %s; `sweep status --verify` gives the remedy", folder.Dir(), t.Skipped[skipped])
	case t.readable == readable:
		return folder.NothingFinished()
	}
	t.noteHalving(folder, account)
	t.accounts, t.Skipped = append(t.accounts, account), slices.Concat(t.Skipped, listing.Damaged, account.Damaged)
	return nil
}

type scoredJob struct {
	job      results.Job
	run      Run
	unwanted bool
	path     string // of the file that err is about
	err      error
}

func (t *tally) readJob(folder *results.Folder, account *results.Account, jobID string, finished bool) (s scoredJob) {
	var file *results.JobFile
	if finished {
		s.path = folder.Episodes().Path(jobID)
		file, s.job, s.err = folder.Episodes().Open(jobID)
	} else {
		failure, err := folder.Failures().Divergence(jobID)
		s = scoredJob{job: failure.Job, run: Run{JobID: jobID, Seed: failure.Job.Seed, Diverged: true}, path: folder.Failures().DivergencePath(jobID), err: err}
	}
	if s.err != nil {
		return s
	}
	labelled := s.job
	if planned := account.Config(s.job.ConfigID); planned != nil {
		labelled.Label = planned.Label
	}
	if s.unwanted = !t.filter.Matches(labelled); finished && !s.unwanted {
		s.run, s.path, s.err = t.query.readRun(folder, file, s.job)
	}
	return s
}

// checkScored refuses a query that leaves nothing to rank as it asks.
func (t *tally) checkScored() error {
	var finished, full int
	var furthest float64
	for _, run := range t.runs {
		if !run.Diverged {
			finished, furthest = finished+1, max(furthest, run.Steps)
			if !run.Short {
				full++
			}
		}
	}
	switch {
	case finished == 0 && len(t.Unscored) > 0:
		return results.BadRequest("no job can be scored: the first has %s", Printable(t.Unscored[0].Why))
	case len(t.runs) == 0:
		return results.BadRequest("no job meets all the conditions of --where at once; leave one out")
	case finished > 0 && full == 0 && t.Rule.Evals:
		return results.BadRequest("no job was evaluated near step %d; the nearest is at %.0f. Score there, or set eval_every_steps in the grid", t.Rule.AtSteps, furthest)
	case finished > 0 && full == 0:
		return results.BadRequest("no job ran for %d steps; the longest took %.0f", t.Rule.AtSteps, furthest)
	}
	return nil
}

func unscorable(err error) bool { return errors.Is(err, score.ErrNone) }
