package rank

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/results/internal/where"
)

// tally gathers jobs into their configs. It keeps the configs whose jobs are all
// left out too, since they may supersede others.
type tally struct {
	Ranking
	query    Query
	filter   *where.Filter
	accounts []*results.Account
	configs  map[string]*Config
	runs     map[string]Run      // by job id
	unscored map[string]Unscored // the same
	readable int
}

func newTally(q Query, filter *where.Filter) *tally {
	return &tally{
		Ranking: Ranking{Rule: q.Rule, Where: q.Where, seedBlocks: map[int64]bool{}}, query: q, filter: filter,
		configs: map[string]*Config{}, runs: map[string]Run{}, unscored: map[string]Unscored{},
	}
}

func (t *tally) add(s scoredJob) error {
	if s.err == nil || unscorable(s.err) {
		s.err = cmp.Or(t.describeConfig(s.job), s.err)
	}
	switch {
	case errors.Is(s.err, results.ErrNewerFormat):
		return fmt.Errorf("%s: %w", s.path, s.err)
	case errors.Is(s.err, fs.ErrNotExist): // it was deleted, to run again
		return nil
	case s.err != nil && !unscorable(s.err):
		t.Skipped = append(t.Skipped, fmt.Sprintf("%s: %v", s.path, s.err))
		return nil
	}
	t.readable++
	t.seedBlocks[s.job.Seed/SeedBlock] = true
	c := t.configs[s.job.ConfigID]
	c.SeedBlocks[s.job.Seed/SeedBlock] = true
	switch first, again := t.runs[s.job.ID]; {
	case s.unwanted:
	case s.err != nil && !again:
		t.unscored[s.job.ID] = Unscored{c, s.err.Error()}
	case !again:
		delete(t.unscored, s.job.ID)
		t.runs[s.job.ID], c.Runs = s.run, append(c.Runs, s.run)
	case s.err == nil && (first.Score != s.run.Score || first.Diverged != s.run.Diverged):
		t.Disputed = append(t.Disputed, s.job.ID)
	}
	return nil
}

func (t *tally) describeConfig(job results.Job) error {
	c := t.configs[job.ConfigID]
	if c != nil && len(job.Params) <= len(c.Example.Params) { // its later jobs may have keys that came after its first ones
		return nil
	}
	params, err := param.ParseObject(job.Params)
	if err != nil {
		return err
	}
	c = cmp.Or(c, &Config{
		ID: job.ConfigID, Label: job.Label, Agent: job.Agent, Env: job.Env, AgentRevision: job.AgentRevision, EnvRevision: job.EnvRevision,
		SeedBlocks: map[int64]bool{},
	})
	c.Example, c.Params, c.Unhashed = job, params, strings.Fields(job.Unhashed)
	t.configs[c.ID] = c
	return nil
}

// notePlanned takes the label from the plan, since the files keep the one that they were run under.
func (t *tally) notePlanned() {
	unstarted, labels, earlierPlans := map[string]bool{}, map[string]bool{}, 0
	for _, account := range t.accounts {
		plans := 0
		for _, planned := range account.Configs {
			plans = max(plans, planned.Plan)
			if c := t.configs[planned.ID]; c != nil {
				t.notePlan(c, planned, earlierPlans)
			} else if !planned.Dropped {
				unstarted[planned.ID], labels[planned.Label] = true, true
			}
		}
		earlierPlans += plans
	}
	t.Unstarted = len(unstarted)
	for _, c := range t.configs {
		labels[c.Label] = true
	}
	t.Labels = slices.Sorted(maps.Keys(labels))
	for _, jobID := range slices.Sorted(maps.Keys(t.unscored)) {
		t.Unscored = append(t.Unscored, t.unscored[jobID])
	}
}

func (t *tally) notePlan(c *Config, planned *results.AccountedConfig, earlierPlans int) {
	if c.Plan == 0 {
		c.Label, c.Outputs = planned.Label, planned.Outputs
		c.Plan, c.Dropped = earlierPlans+planned.Plan, true
	}
	c.Dropped = c.Dropped && planned.Dropped
	job := c.Example
	job.Label = c.Label
	for _, job.Seed = range planned.AllSeeds() {
		t.seedBlocks[job.Seed/SeedBlock] = true
		if job.ID = results.JobID(c.ID, job.Seed); t.filter.Matches(job) {
			c.Planned = append(c.Planned, job.Seed)
		}
	}
	slices.Sort(c.Planned)
	c.Planned = slices.Compact(c.Planned)
}
