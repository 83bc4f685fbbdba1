package schedule

import (
	"fmt"
	"slices"

	"rlsweep/results"
	"rlsweep/results/words"
)

// mostConfigsRead keeps the look for older revisions quick in a folder of many other grids.
const mostConfigsRead = 2000

// revision is that of an agent or environment.
type revision struct {
	name   string
	number int
}

// Superseded warns of the folder's finished jobs whose agent or environment has a later
// revision in this work, which will therefore train them again under new ids.
func (w Work) Superseded() (warnings []string) {
	current, ours := map[string]int{}, map[string]bool{}
	for _, job := range w.Todo {
		if c := job.Config; c.AgentRevision > 1 || c.EnvRevision > 1 {
			current[c.Agent], current[c.Env] = c.AgentRevision, c.EnvRevision
		}
	}
	if len(current) == 0 {
		return nil
	}
	for _, c := range slices.Concat(w.Plan.Configs, w.Sweep.Plan.Configs) {
		ours[c.ID] = true
	}
	older := map[revision]int{}
	for job, count := range otherConfigs(results.Open(w.Sweep.Dir, ""), ours) {
		for _, r := range []revision{{job.Agent, job.AgentRevision}, {job.Env, job.EnvRevision}} {
			if r.number < current[r.name] {
				older[r] += count
			}
		}
	}
	for r := range older {
		warnings = append(warnings, fmt.Sprintf("%s holds %s of %s at revision %d, and this program has revision %d, which gives other rows under new ids. "+
			"So they run again; the old rows stay, and rank as superseded. To keep the two apart, use --out",
			w.Sweep.Dir, words.Counted(older[r], "finished job"), r.name, r.number, current[r.name]))
	}
	slices.Sort(warnings)
	return warnings
}

// otherConfigs counts the finished jobs of each config but ours, by one of them. What cannot be read is left out.
func otherConfigs(folder *results.Folder, ours map[string]bool) map[*results.Job]int {
	listing, listErr := folder.List()
	account, err := folder.Plans().Account()
	if listErr != nil || err != nil {
		return nil
	}
	counts, examples := map[*results.Job]int{}, map[string]*results.Job{}
	for held := range account.Jobs(listing) {
		config := held.ID // a job that no plan names stands alone
		if held.Config != nil {
			config = held.Config.ID
		}
		if ours[config] || !listing.Has(held.ID, results.HasEpisodes) {
			continue
		}
		if examples[config] == nil && len(examples) < mostConfigsRead {
			if _, job, err := folder.Episodes().Open(held.ID); err == nil {
				examples[config] = &job
			}
		}
		if example := examples[config]; example != nil {
			counts[example]++
		}
	}
	return counts
}
