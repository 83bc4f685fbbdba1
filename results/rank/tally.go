package rank

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/results/internal/where"
	"rlsweep/results/score"
)

// tally gathers jobs into their configs. It keeps the configs whose jobs are all
// left out too, since they may supersede others.
type tally struct {
	Ranking
	query    Query
	filter   *where.Filter
	accounts []*results.Account
	configs  map[string]*Config
	jobs     map[string]*scoredJob // those that are wanted, by id
	readable int
}

func newTally(q Query, filter, baseline *where.Filter) *tally {
	return &tally{
		Ranking: Ranking{Rule: q.Rule, Where: q.Where, Baseline: q.Baseline, baseline: baseline, seedBlocks: map[int64]bool{}},
		query:   q, filter: filter, configs: map[string]*Config{}, jobs: map[string]*scoredJob{},
	}
}

// adoptRule scores as the first folder's search or grid says, unless the query says how.
func (t *tally) adoptRule(account *results.Account) {
	i := slices.IndexFunc(account.Current, func(terms *results.Terms) bool { return terms.Search != nil || terms.Scoring != nil })
	if len(t.accounts) > 0 || i < 0 || t.Rule != (score.Rule{}) {
		return
	}
	if terms := account.Current[i]; terms.Search != nil {
		t.Rule = RuleOf(terms.Search)
	} else {
		_ = json.Unmarshal(terms.Scoring, &t.Rule) // it is of our own writing
	}
	t.query.Rule, t.Adopted = t.Rule, true
}

func (t *tally) add(s scoredJob) error {
	if s.err == nil {
		s.err = t.describeConfig(s.job)
	}
	switch {
	case errors.Is(s.err, results.ErrNewerFormat):
		return fmt.Errorf("%s: %w", s.path, s.err)
	case errors.Is(s.err, fs.ErrNotExist): // it was deleted, to run again
		return nil
	case s.err != nil:
		t.Skipped = append(t.Skipped, fmt.Sprintf("%s: %v", s.path, s.err))
		return nil //nolint:nilerr // the notes name it
	}
	c, folder := t.configs[s.job.ConfigID], len(t.accounts)
	if s.ended {
		t.readable, c.hasResults = t.readable+1, true
	}
	t.seedBlocks[s.job.Seed/SeedBlock], c.Ran[s.job.Seed] = true, true
	c.Labels[folder] = s.job.Label
	first := t.jobs[s.job.ID]
	switch {
	case s.unwanted:
		return nil
	case first == nil:
		first = &s
		t.jobs[s.job.ID], c.jobs = first, append(c.jobs, first)
	case s.run.lacks != "" || s.run.Failed:
	case first.run.lacks != "" || first.run.Failed:
		s.run.Folders = first.run.Folders
		*first = s
	case first.run.Score != s.run.Score || first.run.Diverged != s.run.Diverged:
		t.Disputed = append(t.Disputed, s.job.ID)
	default:
		first.evaluated = cmp.Or(first.evaluated, s.evaluated)
	}
	first.run.Folders, first.job = append(first.run.Folders, folder), results.Job{} // whose parameters are the config's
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
		Ran: map[int64]bool{}, Labels: map[int]string{},
	})
	c.Example, c.Params, c.Unhashed = job, params, strings.Fields(job.Unhashed)
	t.configs[c.ID] = c
	return nil
}

// notePlanned takes the label from the plan, since the files keep the one that they were run under.
func (t *tally) notePlanned() {
	unstarted, labels, earlierPlans := map[string]bool{}, map[string]bool{}, 0
	for folder, account := range t.accounts {
		plans := 0
		for _, planned := range account.Configs {
			plans = max(plans, planned.Plan)
			if c := t.configs[planned.ID]; c != nil {
				c.Labels[folder] = planned.Label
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
}

func (t *tally) notePlan(c *Config, planned *results.AccountedConfig, earlierPlans int) {
	if c.Plan == 0 {
		c.Label, c.Outputs, c.Given, c.Base = planned.Label, planned.Outputs, planned.Given, t.configs[planned.Base]
		c.Plan, c.Dropped, c.Source = earlierPlans+planned.Plan, true, planned
	}
	c.Dropped = c.Dropped && planned.Dropped
	c.Raced = c.Raced || planned.Terms() != nil && planned.Terms().Steered()
	c.fresh, c.Asked = append(c.fresh, planned.ConfirmSeeds()...), append(c.Asked, planned.Asked()...)
	job := c.Example
	job.Label = c.Label
	for _, job.Seed = range planned.AllSeeds() {
		t.seedBlocks[job.Seed/SeedBlock], c.Ran[job.Seed] = true, true
		if job.ID = results.JobID(c.ID, job.Seed); t.filter.Matches(job) {
			c.Planned = append(c.Planned, job.Seed)
		}
	}
	slices.Sort(c.Planned)
	c.Planned = slices.Compact(c.Planned)
}

// assignRuns settles the rule for each task, and gives the configs their runs by it. A config
// that only ever failed, and that its grid has since left out, was a slip, and gets none.
func (t *tally) assignRuns() {
	evaluated := t.evaluatedTasks()
	for _, c := range t.All {
		c.rule = t.Rule.Settled(evaluated[newGroup(c, t.Rule).key()])
		for _, s := range c.jobs {
			run := s.run
			if c.rule.Evals && s.evaluated != nil {
				run, run.Folders = *s.evaluated, s.run.Folders
			} else if c.rule.Evals && t.Rule.Open() && !run.Lost() {
				run.lacks = "no evaluation at its end"
			}
			if run.lacks != "" {
				t.Unscored = append(t.Unscored, Unscored{c, run.lacks})
			} else if c.hasResults || !c.Dropped {
				c.Runs = append(c.Runs, run)
			}
		}
		c.jobs = nil
	}
}

// evaluatedTasks tells, by a group's key, whether an open rule is to score evaluations.
func (t *tally) evaluatedTasks() map[string]bool {
	evaluated, raced := map[string]bool{}, map[string]bool{}
	for _, c := range t.All {
		key := newGroup(c, t.Rule).key()
		for _, s := range c.jobs {
			if all, met := evaluated[key]; !s.run.Lost() {
				evaluated[key] = s.evaluated != nil && (all || !met)
			}
		}
		if c.Heat != nil && c.Heat.Seeds > 0 && len(c.jobs) > 0 && c.raceRule() == t.Rule {
			raced[key] = c.Heat.Evals
		}
	}
	maps.Copy(evaluated, raced)
	if t.query.ToCompare && slices.Contains(slices.Collect(maps.Values(evaluated)), false) {
		return nil
	}
	return evaluated
}
