package rank

import (
	"cmp"
	"context"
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
	Rule     score.Rule // if zero, that of the first folder's search or grid
	Where    []string   // conditions, as for [where.Parse]
	Baseline []string   // conditions that one config of each group meets, with which the others are compared
	// ToCompare has all groups scored alike, and leaves Baseline to the comparison.
	ToCompare bool
	Curves    bool  // runs keep their curves
	Memo      *Memo // may be nil

	// EpisodeLimit, if set, gives the max_steps of an environment with these options, if it is known.
	EpisodeLimit func(env string, options param.Object) (steps int, known bool)
}

// Memo serves one who asks the same query again and again. A finished job's rows
// never change, so each need be read only once.
type Memo struct{ jobs sync.Map }

type memoKey struct {
	dir, jobID string
	rule       score.Rule
}

func (m *Memo) load(key memoKey) (scoredJob, bool) {
	if m == nil {
		return scoredJob{}, false
	}
	known, _ := m.jobs.Load(key)
	job, ok := known.(scoredJob)
	return job, ok
}

func (m *Memo) store(key memoKey, job scoredJob) {
	if m != nil {
		m.jobs.Store(key, job)
	}
}

// Read ranks the finished, diverged and failed jobs of one or more folders. A job that several of them
// hold counts once. Files that cannot be read are left out, and named in the ranking's notes.
func Read(ctx context.Context, q Query, folders ...*results.Folder) (*Ranking, error) {
	if err := q.Rule.Check(); err != nil {
		return nil, err
	}
	filter, err := where.Parse("--where", q.Where)
	if err != nil {
		return nil, err
	}
	baseline, err := where.Parse("--baseline", q.Baseline)
	if err != nil {
		return nil, err
	}
	if baseline.Names("seed") || baseline.Names("job_id") {
		return nil, results.BadRequest("--baseline names a config, and not one of its jobs; give a parameter, label or config_id")
	}
	t := newTally(q, filter, baseline)
	for _, folder := range folders {
		if err := t.read(ctx, folder); err != nil {
			return nil, err
		}
	}
	if err := filter.Unmet(); err != nil {
		return nil, err
	}
	t.All = slices.SortedFunc(maps.Values(t.configs), func(a, b *Config) int { return cmp.Compare(a.ID, b.ID) })
	t.notePlanned()
	t.noteTasks()
	t.noteRaces()
	t.assignRuns()
	t.noteSearches()
	t.rank()
	if err := t.checkScored(); err != nil {
		return nil, err
	}
	return &t.Ranking, t.compare()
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
	if t.adoptRule(account); t.Rule.Evals && len(listing.With(results.HasEvals)) == 0 && len(listing.With(results.HasEpisodes)) > 0 {
		return folder.NoEvaluations()
	}
	t.Folders = append(t.Folders, folder.Dir())
	read := func(jobID string) (scoredJob, error) {
		key := memoKey{folder.Dir(), jobID, t.query.Rule}
		if known, ok := t.query.Memo.load(key); ok {
			return known, nil
		}
		s := t.readJob(folder, listing, account, jobID)
		if listing.Has(jobID, results.HasEpisodes) && s.err == nil && (s.evaluated != nil || !listing.Has(jobID, results.HasEvals)) {
			t.query.Memo.store(key, s)
		}
		return s, nil
	}
	readable, skipped := t.readable, len(t.Skipped)
	if err := results.InOrder(ctx, listing.With(results.HasEpisodes|results.HasDivergence|results.HasFailure), read, t.add); err != nil {
		return err
	}
	switch {
	case t.readable == readable && len(t.Skipped) > skipped:
		return fmt.Errorf("no result in %s can be read; the first is %s; `sweep status --verify` gives the remedy", folder.Dir(), t.Skipped[skipped])
	case t.readable == readable:
		return folder.NothingFinished()
	}
	t.noteHalving(folder, account)
	t.noteEdits(folder)
	t.accounts, t.Skipped = append(t.accounts, account), slices.Concat(t.Skipped, listing.Damaged, account.Damaged)
	return nil
}

type scoredJob struct {
	job       results.Job
	run       Run
	evaluated *Run // by its last evaluation, if the rule is open and that can stand for it
	unwanted  bool
	ended     bool   // it finished or diverged, and did not merely fail
	path      string // of the file that err is about
	err       error
}

func (t *tally) readJob(folder *results.Folder, listing *results.Listing, account *results.Account, jobID string) (s scoredJob) {
	state := results.Done // an empty file is then named as damaged
	if !listing.Has(jobID, results.HasEpisodes) {
		state = listing.State(jobID, results.Outputs{})
	}
	job, err := score.Open(folder, jobID, state)
	s.job, s.ended = job.Job, state != results.Failed
	if err == nil {
		labelled := s.job
		if planned := account.Config(s.job.ConfigID); planned != nil {
			labelled.Label, job.MayStopEarly = planned.Label, planned.MayStopEarly
		}
		s.unwanted = !t.filter.Matches(labelled)
	}
	if err == nil && !s.unwanted {
		err = t.query.judge(job, listing.Has(jobID, results.HasEvals), &s)
	}
	s.path, s.err = job.Path, err
	return s
}

func (q Query) judge(job *score.Ended, hasEvals bool, s *scoredJob) error {
	o, err := job.Judge(q.Rule)
	if err != nil {
		return err
	}
	if s.run = q.newRun(job, o); job.Episodes != nil && job.Episodes.Err() != nil {
		return job.Episodes.Err()
	}
	if !q.Rule.Open() || !hasEvals {
		return nil
	}
	o, ok, err := job.Evaluated(q.Rule)
	if ok {
		s.evaluated = new(q.newRun(job, o))
	}
	return err
}

// checkScored refuses a query that leaves nothing to rank as it asks.
func (t *tally) checkScored() error {
	var runs, finished, full int
	var furthest float64
	for _, c := range t.All {
		for _, run := range c.WithFreshSeeds().Runs {
			if runs++; run.Lost() {
				continue
			}
			if finished, furthest = finished+1, max(furthest, run.Steps); !run.Short {
				full++
			}
		}
	}
	switch {
	case finished == 0 && len(t.Unscored) > 0:
		return results.BadRequest("no job can be scored: the first has %s", Printable(t.Unscored[0].Why))
	case runs == 0:
		return results.BadRequest("no job meets all the conditions of --where at once; leave one out")
	case finished > 0 && full == 0 && t.Rule.Evals:
		return results.BadRequest("no job was evaluated near step %d; the nearest is at %.0f. Score there, or set eval_every_steps in the grid", t.Rule.AtSteps, furthest)
	case finished > 0 && full == 0:
		return results.BadRequest("no job ran for %d steps; the longest took %.0f", t.Rule.AtSteps, furthest)
	}
	return nil
}
