package schedule

import (
	"cmp"
	"maps"
	"slices"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/sweep/internal/plan"
)

// mostHeard limits the other trials that a search listens to, since its model's cost grows with their cube.
const mostHeard = 2000

// heldConfig is a config of which the folder has jobs that finished or diverged.
type heldConfig struct {
	id      string
	params  param.Object
	seeds   []int64
	confirm []int64 // those of them that are fresh for a pick
}

// inventory lists the folder's configs, by id. It opens one file of each that it has
// not met before, and all that no plan names. What cannot be read is left out.
func (s *searching) inventory(folder *results.Folder, listing *results.Listing) (all []heldConfig, err error) {
	account, err := folder.Plans().Account()
	if err != nil {
		return nil, err
	}
	seeds := map[string][]int64{}
	for held := range account.Jobs(listing) {
		state := listing.State(held.ID, results.Outputs{})
		if state != results.Done && state != results.Diverged {
			continue
		}
		if held.Config != nil && s.params[held.Config.ID] != nil {
			seeds[held.Config.ID] = append(seeds[held.Config.ID], held.Seed)
		} else if job, err := score.Open(folder, held.ID, state); err == nil {
			s.params[job.ConfigID], _ = param.ParseObject(job.Params) // without them it lies in no space
			seeds[job.ConfigID] = append(seeds[job.ConfigID], job.Seed)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(seeds)) {
		c := heldConfig{id: id, params: s.params[id], seeds: slices.Sorted(slices.Values(seeds[id]))}
		if planned := account.Config(id); planned != nil {
			c.confirm = planned.ConfirmSeeds()
		}
		all = append(all, c)
	}
	return all, nil
}

// inSpace returns the folder's configs that lie in the arm's space, with the seeds on which they ended on every task.
// A config is in it if the grid, given its values, comes to its id: so it has today's code, version and revisions.
func (a *arm) inSpace(listing *results.Listing) (found []earlier, err error) {
	held, err := a.inventory(a.folder, listing)
	met := map[string]bool{}
	for _, c := range held {
		placed, ok := a.Space.Find(c.id, c.params)
		if !ok || met[placed.ID] {
			continue
		}
		if _, known := a.configs[placed.ID]; !known {
			a.configs[placed.ID] = placed
		}
		seeds := slices.DeleteFunc(slices.Clone(c.seeds), func(seed int64) bool {
			return len(a.trials) > 0 && slices.Contains(c.confirm, seed) || slices.ContainsFunc(a.jobsOn(placed.ID, seed), func(job plan.Job) bool {
				state := listing.State(job.ID, results.Outputs{})
				return state != results.Done && state != results.Diverged
			})
		})
		found, met[placed.ID] = append(found, earlier{named{placed.ID, placed.Setting}, seeds}), true
	}
	return found, err
}

// listen returns the folder's trials in the arm's space that it does not know yet, and can score. A new search starts
// from all of them. The pick is held against those that have come since, but for seeds that are to stay fresh.
func (a *arm) listen(rule score.Rule) ([]earlier, error) {
	found, err := a.inSpace(a.listing)
	known := map[string]bool{}
	for _, job := range a.jobsOf(slices.Concat(a.heard, a.trials)) {
		known[job.ID] = true
	}
	for i, e := range found {
		found[i].Seeds = slices.DeleteFunc(e.Seeds, func(seed int64) bool {
			return slices.ContainsFunc(a.jobsOn(e.Configs, seed), func(job plan.Job) bool {
				if known[job.ID] {
					return true
				}
				o, err := a.outcome(job, rule)
				return err != nil || o.Fate == score.Lacking
			})
		})
	}
	return a.fewer(slices.DeleteFunc(found, func(e earlier) bool { return len(e.Seeds) == 0 }), rule), err
}

// fewer keeps at most mostHeard trials: fewer seeds of each config, and then only the configs that did best on their first.
func (a *arm) fewer(found []earlier, rule score.Rule) []earlier {
	if len(a.trialsOf(found)) <= mostHeard {
		return found
	}
	merits := map[string]float64{}
	for i, e := range found {
		found[i].Seeds = e.Seeds[:min(len(e.Seeds), max(1, mostHeard/len(found)))]
		if trials, _ := a.rescore(a.trialsOf(found[i : i+1])[:1], rule); len(trials) > 0 {
			merits[e.Configs] = score.Mean(trials[0].Scores)
		}
	}
	slices.SortStableFunc(found, func(a, b earlier) int { return cmp.Compare(merits[b.Configs], merits[a.Configs]) })
	return found[:min(len(found), mostHeard)]
}

// starts makes the configs that the grid would have a new search try first.
func (a *arm) starts() (starts []named) {
	for _, start := range a.Starts {
		if placed, err := a.Space.Build(start.Setting); err == nil { // as it did when the grid was read
			starts, a.configs[placed.ID] = append(starts, named{placed.ID, placed.Setting}), placed
		}
	}
	return starts
}
