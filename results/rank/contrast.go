package rank

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"rlsweep/results"
	"rlsweep/results/internal/stats"
)

// Contrast is how one config's runs differ from another's, over the seeds that both have.
type Contrast struct {
	Difference, DifferenceMargin float64
	P                            float64
	SharedSeeds                  int
}

// Contrasted pairs runs by seed, since a seed meets the same episodes under every config. Both are in the order of their seeds.
func Contrasted(runs, reference []Run) (c Contrast) {
	var differences []float64
	for _, run := range runs {
		i, shared := slices.BinarySearchFunc(reference, run.Seed, func(r Run, seed int64) int { return cmp.Compare(r.Seed, seed) })
		if shared && !math.IsNaN(run.Score) {
			differences = append(differences, run.Score-reference[i].Score)
		}
	}
	c.SharedSeeds = len(differences)
	c.Difference, c.DifferenceMargin, c.P = stats.PairedTest(differences)
	return c
}

// AllowForMany corrects the p-values of contrasts that are read together. If their reference was chosen for its
// score among some configs, any pair of those might have been the one compared, so all pairs count. Else chosenAmong is 0.
func AllowForMany(contrasts []*Contrast, chosenAmong int) {
	p, tests := make([]float64, len(contrasts)), 0
	for i, c := range contrasts {
		if p[i] = c.P; known(c.P) {
			tests++
		}
	}
	for i, raised := range stats.Holm(p, max(tests, chosenAmong*(chosenAmong-1)/2)) {
		contrasts[i].P = raised
	}
}

// compare contrasts each config with the baseline that was asked for, or that it is an ablation of, or else with its leader.
func (t *tally) compare() error {
	found := false
	for _, g := range t.Groups {
		var baseline *Config
		var err error
		if !t.query.ToCompare {
			if baseline, err = t.FindBaseline(g.Title, g.Configs, nil); err != nil {
				return err
			}
		}
		found = found || baseline != nil
		g.compare(baseline, len(t.Baseline) > 0)
	}
	if len(t.Baseline) > 0 && !found && !t.query.ToCompare {
		return t.NoBaseline()
	}
	return nil
}

func (g *Group) compare(baseline *Config, asked bool) {
	allDropped := g.count(func(c *Config) bool { return !c.Dropped }) == 0 // as when the grid is run on one task at a time
	ablated := func(c *Config) bool { return c.Base != nil && len(c.Base.Runs) > 0 && (allDropped || !c.Dropped) }
	if i := slices.IndexFunc(g.Configs, ablated); i >= 0 && !asked {
		baseline = g.Configs[i].Base
	}
	g.Baselined = asked || baseline != nil
	bases := map[*Config]bool{baseline: true}
	for _, c := range g.Configs {
		bases[c.Base] = bases[c.Base] || ablated(c) && !asked
	}
	for _, c := range g.Configs {
		switch {
		case !g.Baselined:
			c.Reference = g.Leader()
		case bases[c]:
			c.Reference = c
		case ablated(c) && !asked:
			c.Reference = c.Base
		default:
			c.Reference = baseline
		}
		var reference []Run
		if c.Reference != nil && c.Reference != c {
			reference = c.Reference.Runs
		}
		c.Contrast = Contrasted(c.Runs, reference)
	}
	g.allowForMany(g.isCurrent)
	g.allowForMany(func(c *Config) bool { return !g.isCurrent(c) })
}

// isCurrent is false for a config that is superseded where the leader is not. Such a config could not have
// led, so it is no reason to doubt the others' differences more.
func (g *Group) isCurrent(c *Config) bool { return !c.superseded() || g.Leader().superseded() }

func (g *Group) allowForMany(readTogether func(*Config) bool) {
	var contrasts []*Contrast
	chosenAmong := 0
	for _, c := range g.Configs {
		if readTogether(c) {
			contrasts = append(contrasts, &c.Contrast)
		}
		if !g.Baselined && len(c.Runs) > 1 && (readTogether(c) || g.isCurrent(c)) { // one seed gives no test
			chosenAmong++
		}
	}
	AllowForMany(contrasts, chosenAmong)
}

// FindBaseline returns the one of a task's configs that --baseline means, or nil if there is none. labels, if
// given, are those under which the configs are shown. A current config comes before one that is superseded or dropped.
func (r *Ranking) FindBaseline(task string, configs []*Config, labels []string) (*Config, error) {
	var matches []*Config
	for i := 0; i < len(configs) && len(r.Baseline) > 0; i++ {
		job := configs[i].Example
		if job.Label = configs[i].Label; labels != nil {
			job.Label = labels[i]
		}
		if r.baseline.Matches(job) && !slices.Contains(matches, configs[i]) {
			matches = append(matches, configs[i])
		}
	}
	if current := slices.DeleteFunc(slices.Clone(matches), func(c *Config) bool { return c.superseded() || c.Dropped }); len(current) > 0 {
		matches = current
	}
	switch len(matches) {
	case 0:
		return nil, nil
	case 1:
		return matches[0], nil
	}
	remedy := "give config_id=ID"
	if keys := varying(matches); len(keys) > 0 {
		remedy = fmt.Sprintf("repeat the flag for %s, or %s", strings.Join(keys, ", "), remedy)
	}
	return nil, results.BadRequest("%s", Printable(fmt.Sprintf("--baseline %s matches %d configs on %s; %s", strings.Join(r.Baseline, " "), len(matches), task, remedy)))
}

// NoBaseline is the error for a --baseline that FindBaseline found on no task.
func (r *Ranking) NoBaseline() error {
	return cmp.Or(r.baseline.Unmet(), results.BadRequest("no config meets all the conditions of --baseline at once; `sweep best` lists the configs"))
}
