package pack

import (
	"cmp"
	"slices"
	"sync"

	"rlsweep/results"
	"rlsweep/results/internal/where"
)

// choice decides which jobs are wanted. Its methods but begin may be called concurrently.
type choice struct {
	where, drop *where.Filter

	mu      sync.Mutex
	planned map[string]*plannedConfig // in the stage that is being packed
	verdict map[string]bool           // by job, in all stages so far
}

type plannedConfig struct {
	label  string
	seeds  []int64
	judged bool
}

func newChoice(o Options) (*choice, error) {
	keep, whereErr := where.Parse("--where", o.Where)
	drop, dropErr := where.Parse("--drop", o.Drop)
	return &choice{where: keep, drop: drop, verdict: map[string]bool{}}, cmp.Or(whereErr, dropErr)
}

func (c *choice) wantsAll() bool { return c.where.Empty() && c.drop.Empty() }

// begin learns what the sources of a stage have planned.
func (c *choice) begin(sources []*results.Source) error {
	if c.planned = map[string]*plannedConfig{}; c.wantsAll() {
		return nil
	}
	for _, source := range sources {
		account, err := source.Plans().Account()
		if err != nil {
			return err
		}
		for _, config := range account.Configs {
			seeds := slices.Concat(config.AllSeeds(), cmp.Or(c.planned[config.ID], &plannedConfig{}).seeds)
			slices.Sort(seeds)
			c.planned[config.ID] = &plannedConfig{label: config.Label, seeds: slices.Compact(seeds)}
		}
	}
	return nil
}

// wants goes by the label that `best` shows. A plan has no parameters, so the first
// job of a config also stands for those of its jobs that have yet to run.
func (c *choice) wants(job results.Job) bool {
	if c.wantsAll() {
		return true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if config := c.planned[job.ConfigID]; config != nil {
		job.Label = config.label
		for i := 0; i < len(config.seeds) && !config.judged; i++ {
			sibling := job
			sibling.ID, sibling.Seed = results.JobID(job.ConfigID, config.seeds[i]), config.seeds[i]
			c.judge(sibling)
		}
		config.judged = true
	}
	return c.judge(job)
}

func (c *choice) judge(job results.Job) bool {
	kept, dropped := c.where.Matches(job), c.drop.MatchesAny(job) // each must see every job, to tell of a slip
	c.verdict[job.ID] = kept && !dropped
	return c.verdict[job.ID]
}

func (c *choice) wantsPlanned(configID string, seed int64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.wantsAll() || c.verdict[results.JobID(configID, seed)]
}

// wantsLog is for a job that has left nothing else in this stage.
func (c *choice) wantsLog(jobID string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	wanted, judged := c.verdict[jobID]
	return wanted || !judged
}

// unjudged counts the stage's planned configs of which no job has left its parameters.
func (c *choice) unjudged() (configs int) {
	for _, config := range c.planned {
		if !config.judged {
			configs++
		}
	}
	return configs
}

func (c *choice) unmet() error { return cmp.Or(c.where.Unmet(), c.drop.Unmet()) }
