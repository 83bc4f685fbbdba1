package rank

import (
	"fmt"
	"maps"
	"slices"
)

// idleWarnings names the swept keys, and the seed, that made no difference to any job's rows, as when a script ignores a flag.
func (g *Group) idleWarnings() (warnings []string) {
	configs := slices.DeleteFunc(slices.Clone(g.Configs), (*Config).superseded)
	all := compareRows(configs, func(*Config) string { return "" }, func(c *Config) string { return c.ID })
	for _, key := range g.Varying {
		if !all.same {
			break // as in most sweeps
		}
		value := func(c *Config) string { return c.look([]string{key}) }
		others := slices.DeleteFunc(slices.Clone(g.Varying), func(other string) bool { return other == key })
		alone := compareRows(configs, func(c *Config) string { return c.Agent + c.look(others) }, value)
		if (alone.same && !alone.different || !all.different) && key != agentRevisionKey {
			warnings = append(warnings, Printable(key+" had no effect: jobs that differ in it have the very same returns, seed for seed. Check that the program or agent uses it."))
		}
	}
	for _, label := range labelsDeafToSeeds(configs) {
		warnings = append(warnings, fmt.Sprintf("The seed had no effect on %s: each config's jobs have the very same returns, so they tell nothing of noise. Check that the program uses its seed.", Printable(label)))
	}
	return warnings
}

// likeness says whether any pair of jobs had the same rows, and whether any had different ones.
type likeness struct{ same, different bool }

// compareRows looks at the jobs of one seed and one kind, whose configs have different values.
func compareRows(configs []*Config, kindOf, valueOf func(*Config) string) (l likeness) {
	type place struct {
		kind string
		seed int64
	}
	values := map[place]map[uint64]string{} // of the first job with each digest
	for _, c := range configs {
		kind, value := kindOf(c), valueOf(c)
		for _, run := range c.Runs {
			at := place{kind, run.Seed}
			if values[at] == nil {
				values[at] = map[uint64]string{}
			}
			if run.Lost() {
				continue
			} else if first, met := values[at][run.digest]; met {
				l.same = l.same || first != value
			} else {
				l.different = l.different || len(values[at]) > 0
				values[at][run.digest] = value
			}
		}
	}
	return l
}

func labelsDeafToSeeds(configs []*Config) (labels []string) {
	deaf := map[string]bool{}
	for _, c := range configs {
		runs := slices.DeleteFunc(slices.Clone(c.Runs), Run.Lost)
		if so, met := deaf[c.Label]; len(runs) > 1 {
			deaf[c.Label] = (so || !met) && !slices.ContainsFunc(runs, func(run Run) bool { return run.digest != runs[0].digest })
		}
	}
	maps.DeleteFunc(deaf, func(_ string, so bool) bool { return !so })
	return slices.Sorted(maps.Keys(deaf))
}
