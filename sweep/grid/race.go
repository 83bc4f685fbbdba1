package grid

import (
	"rlsweep/param"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
)

func (r *reader) readRace(n *node, seeds int) *plan.Race {
	if n == nil {
		return nil
	}
	race, before := &plan.Race{}, len(r.faults)
	r.readBlock("race", n, func(p *param.Set) {
		race.MaxSeeds = p.Int("max_seeds", 1, param.Between(1, maxJobs), "")
		race.Within = p.Float("within", 0, param.AtLeast(0), "")
		declareScoring(p)
	})
	switch given := n.find("max_seeds"); {
	case len(r.faults) > before:
	case given == nil:
		r.faults.add(n.at, "race", "say how many seeds a config may get, like race: {max_seeds: 40}")
	case race.MaxSeeds < seeds:
		r.faults.add(given.at, "race.max_seeds", "is below the %s that every config gets; raise it, or lower seeds", words.Counted(seeds, "seed"))
	}
	return race
}

func (x *expansion) checkRace(jobLimit int) {
	if len(x.Configs)*x.Race.MaxSeeds > jobLimit {
		x.faults.add(x.race.at, "race.max_seeds", "allows more than %d jobs, which is the limit; lower it, or use fewer configs", jobLimit)
	} else if len(x.Configs) == 1 {
		x.warnings.add(x.race.at, "race", "has only one config, which gets no further seeds; give a key a list")
	}
}
