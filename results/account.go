package results

import (
	"errors"
	"io/fs"
	"iter"
	"slices"
)

// Account is what all of a folder's plans have asked for. With a [Listing], it
// tells which jobs the folder holds.
type Account struct {
	Configs []*AccountedConfig // those of the latest plan first
	Damaged []string           // "path: cause" for each plan that cannot be read, and is passed over
	Current []*Terms           // of each grid's latest plan, the latest first

	byID  map[string]*AccountedConfig
	plans []*planHeader // the latest first
}

// AccountedConfig is a config as the latest plan that names it has it.
type AccountedConfig struct {
	PlannedConfig
	Plan    int  // stands for that plan; from 1, and higher for a later one
	Dropped bool // each grid that planned it has since left it out

	requests []request // the latest first
}

// request is what one plan asked of a config.
type request struct {
	plan    *planHeader
	seeds   []int64
	confirm []int64
	heard   []int64
	outputs Outputs
}

// Account reads the plans, and no other file.
func (p Plans) Account() (*Account, error) {
	a := &Account{byID: map[string]*AccountedConfig{}}
	names, err := p.names()
	if err != nil {
		a.Damaged = append(a.Damaged, damage(p.folder.Path(plannedDir), err))
	}
	for i, name := range names {
		path, plan, configs, err := p.read(name)
		switch {
		case errors.Is(err, fs.ErrNotExist): // another process has just given it a later place
		case errors.Is(err, ErrNewerFormat):
			return nil, p.folder.Unreadable(path, err)
		case err != nil:
			a.Damaged = append(a.Damaged, damage(path, err))
		default:
			plan.replaced = plan.Retired || slices.ContainsFunc(a.plans, plan.replacedBy)
			plan.gridNow = p.folder.gridOf(plan)
			a.plans = append(a.plans, plan)
			if !plan.replaced {
				a.Current = append(a.Current, &plan.Terms)
			}
			for _, config := range configs {
				a.add(config, plan, len(names)-i)
			}
		}
	}
	return a, nil
}

func (a *Account) add(config PlannedConfig, plan *planHeader, place int) {
	c := a.byID[config.ID]
	if c == nil {
		c = &AccountedConfig{PlannedConfig: config, Plan: place, Dropped: true}
		if c.Given == nil {
			c.Given = plan.Given
		}
		a.byID[c.ID], a.Configs = c, append(a.Configs, c)
	}
	c.Dropped = c.Dropped && plan.replaced
	r := request{plan: plan, seeds: config.Seeds, confirm: config.Confirm, heard: config.Heard}
	if !plan.replaced {
		r.outputs = config.Outputs
	}
	if r.seeds == nil {
		r.seeds = plan.Seeds
	}
	if !plan.replaced || plan.Steered() || !slices.ContainsFunc(c.requests, func(later request) bool { return slices.Equal(later.seeds, r.seeds) }) {
		c.requests = append(c.requests, r)
	}
}

// Config returns nil for a config that no plan names.
func (a *Account) Config(id string) *AccountedConfig { return a.byID[id] }

// Terms returns those of the latest plan that names the config, or nil if its grid has had another since.
func (c *AccountedConfig) Terms() *Terms {
	if latest := c.requests[0].plan; !latest.replaced {
		return &latest.Terms
	}
	return nil
}

// Grid returns a path to the grid file of the latest plan that names the config: as the user gave it, if that leads there from here.
func (c *AccountedConfig) Grid() string {
	latest := c.requests[0].plan
	if realPath(latest.Grid) == latest.gridNow || !exists(latest.gridNow) {
		return latest.Grid
	}
	return latest.gridNow
}

// Searches returns the terms of each search that has planned the config.
func (c *AccountedConfig) Searches() (searches []*Terms) {
	for _, r := range c.requests {
		if r.plan.Search != nil {
			searches = append(searches, &r.plan.Terms)
		}
	}
	return searches
}

// Asked returns the seeds that each plan asked of the config.
func (c *AccountedConfig) Asked() (seeds [][]int64) {
	for _, r := range c.requests {
		seeds = append(seeds, r.seeds)
	}
	return seeds
}

// AllSeeds returns each seed that any plan asked of the config, in rising order.
func (c *AccountedConfig) AllSeeds() []int64 {
	seeds := slices.Concat(c.Asked()...)
	slices.Sort(seeds)
	return slices.Compact(seeds)
}

// HeldJob is a job that was planned, or has a file.
type HeldJob struct {
	ID      string
	Config  *AccountedConfig // nil if no plan names the job, and then only its files know its seed
	Seed    int64
	Outputs Outputs // none if Earlier
	Earlier bool    // no grid's latest plan asks for it
}

// Jobs yields each job of the folder once.
func (a *Account) Jobs(l *Listing) iter.Seq[HeldJob] {
	return func(yield func(HeldJob) bool) {
		seen := make(map[string]bool, len(l.jobs))
		for _, earlier := range []bool{false, true} {
			for _, c := range a.Configs {
				for _, r := range c.requests {
					for i := 0; i < len(r.seeds) && r.plan.replaced == earlier; i++ {
						id := JobID(c.ID, r.seeds[i])
						if !seen[id] && !yield(HeldJob{id, c, r.seeds[i], r.outputs, earlier}) {
							return
						}
						seen[id] = true
					}
				}
			}
		}
		for _, id := range l.With(HasEpisodes | HasFailure | HasDivergence) {
			if !seen[id] && !yield(HeldJob{ID: id, Earlier: true}) {
				return
			}
		}
	}
}
