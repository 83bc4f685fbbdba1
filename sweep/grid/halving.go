package grid

import (
	"cmp"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/sweep/internal/plan"
)

// The shortest rung, unless the grid says: so many episodes, or this part of total_steps.
const defaultMinEpisodes, defaultStepParts = 10, 10

// halving is the section as read. Which of its limits counts depends on the configs.
type halving struct {
	at                            position
	factor, minEpisodes, minSteps int // a limit is 0 unless given
}

func (r *reader) readHalving(n *node) *halving {
	h := &halving{at: n.at}
	r.readBlock("halving", n, func(p *param.Set) {
		h.minEpisodes = p.Int("min_episodes", defaultMinEpisodes, param.AtLeast(1), "")
		h.minSteps = p.Int("min_steps", 1, param.AtLeast(1), "")
		h.factor = p.Int("factor", 3, param.Between(2, 100), "")
	})
	if n.find("min_episodes") == nil {
		h.minEpisodes = 0
	}
	if n.find("min_steps") == nil {
		h.minSteps = 0
	}
	return h
}

// settleHalving makes sure that all the configs' scores can be compared, and sets the plan's halving.
func (x *expansion) settleHalving() {
	h, first := x.halving, &x.Configs[0]
	for key := range x.varying {
		if slices.Contains([]string{plan.Env, plan.Episodes, plan.TotalSteps, "max_steps"}, key) || strings.HasPrefix(key, plan.EnvPrefix) {
			x.faults.add(h.at, "halving", "compares configs on one task, so env, its options, the run's length and max_steps cannot vary; use a grid for each")
			return
		}
	}
	if slices.ContainsFunc(x.Configs, func(c plan.Config) bool { return c.Length() == 0 || c.Episodes != first.Episodes }) {
		x.faults.add(h.at, "halving", "cuts runs short, so all need one length; set episodes or total_steps")
		return
	}
	shortest, idle := cmp.Or(h.minEpisodes, defaultMinEpisodes), h.minSteps
	if first.TotalSteps > 0 {
		shortest, idle = cmp.Or(h.minSteps, max(1, first.TotalSteps/defaultStepParts)), h.minEpisodes
	}
	if idle > 0 {
		x.warnings.add(h.at, "halving", "counts in %[1]ss here, so only min_%[1]ss has an effect; it is %d", first.Unit(), shortest)
	}
	if x.Halving = (plan.Halving{MinLength: shortest, Factor: h.factor}); len(x.Rungs()) == 1 {
		x.warnings.add(h.at, "halving", "drops nothing: it needs at least %d configs and %d %ss", h.factor, h.factor*shortest, first.Unit())
	}
}
