package rank

import "rlsweep/results"

// noteHalving tells a folder's configs among how many of their label halving chose them, and on which seeds.
// The dropped ones have no full run, and so no other trace in a ranking.
func (t *tally) noteHalving(folder *results.Folder, account *results.Account) {
	rungs, _ := folder.Rungs() // status tells of damage
	if len(rungs) == 0 {
		return
	}
	first, err := results.Open(rungs[0], "").Plans().Account()
	if err != nil {
		return
	}
	rivals := map[string]map[int64]int{}
	for _, c := range first.Configs {
		if rivals[c.Label] == nil {
			rivals[c.Label] = map[int64]int{}
		}
		for _, seed := range c.AllSeeds() {
			rivals[c.Label][seed]++
		}
	}
	for _, planned := range account.Configs {
		if c := t.configs[planned.ID]; c != nil && rivals[planned.Label] != nil {
			c.HalvedAmong = rivals[planned.Label]
		}
	}
}
