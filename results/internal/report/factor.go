package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"rlsweep/results/internal/ranking"
	"rlsweep/results/internal/stats"
)

// factor is a setting that varies, with the configs at each of its levels.
type factor struct {
	key       string
	levels    []level
	explained float64 // its share of the variance of those configs' scores
}

type level struct {
	name    string
	value   float64 // NaN unless it is a number
	configs []*ranking.Config
}

const (
	mostLevels = 10
	bins       = 5 // into which more numbers than that are put
	labelKey   = "label"
)

// factors returns what varies among configs, the most telling first.
func factors(keys []string, configs []*ranking.Config) []factor {
	var all []factor
	for _, key := range append([]string{labelKey}, keys...) {
		f := factor{key: key, levels: levelsOf(key, configs)}
		if len(f.levels) < 2 {
			continue
		}
		groups := make([][]float64, len(f.levels))
		for i, l := range f.levels {
			groups[i] = scores(l.configs)
		}
		f.explained = stats.Explained(groups)
		all = append(all, f)
	}
	slices.SortStableFunc(all, func(a, b factor) int { return cmp.Compare(b.explained, a.explained) })
	return all
}

func levelsOf(key string, configs []*ranking.Config) []level {
	var levels []level
	places := map[string]int{}
	for _, c := range withChoiceOf(key, configs) {
		l, exact := level{name: ranking.Printable(c.Label), value: math.NaN()}, c.Label
		if p, ok := c.Setting(key); ok {
			l.name, exact = p.Display(), p.Text()
			if number, ok := p.Number(); ok {
				l.value = number
			}
		}
		if _, ok := places[exact]; !ok {
			places[exact], levels = len(levels), append(levels, l)
		}
		levels[places[exact]].configs = append(levels[places[exact]].configs, c)
	}
	numeric := !slices.ContainsFunc(levels, func(l level) bool { return math.IsNaN(l.value) })
	if !numeric {
		levels = levels[:min(len(levels), mostLevels)] // those of the best configs
	}
	slices.SortFunc(levels, func(a, b level) int {
		return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.name, b.name))
	})
	if numeric && len(levels) > mostLevels {
		return binned(levels)
	}
	return levels
}

// withChoiceOf keeps the configs of agents for which key varies. Otherwise one
// agent's default would be credited with that agent's merit.
func withChoiceOf(key string, configs []*ranking.Config) []*ranking.Config {
	if key == labelKey || key == "agent" {
		return configs
	}
	first, varies := map[string]string{}, map[string]bool{}
	for _, c := range configs {
		if p, ok := c.Setting(key); ok {
			first[c.Agent] = cmp.Or(first[c.Agent], string(p.Value))
			varies[c.Agent] = varies[c.Agent] || first[c.Agent] != string(p.Value)
		}
	}
	return slices.DeleteFunc(slices.Clone(configs), func(c *ranking.Config) bool {
		_, ok := c.Setting(key)
		return !ok || !varies[c.Agent]
	})
}

// binned merges neighbouring levels, about as many into each bin.
func binned(levels []level) []level {
	brief := func(l level) string { return strconv.FormatFloat(l.value, 'g', 3, 64) }
	merged := make([]level, bins)
	for i := range merged {
		members := levels[i*len(levels)/bins : (i+1)*len(levels)/bins]
		merged[i].name = brief(members[0])
		if len(members) > 1 {
			merged[i].name += " to " + brief(members[len(members)-1])
		}
		for _, l := range members {
			merged[i].configs = append(merged[i].configs, l.configs...)
		}
	}
	return merged
}

func (f factor) names() []string {
	names := make([]string, len(f.levels))
	for i, l := range f.levels {
		names[i] = l.name
	}
	return names
}

func scores(configs []*ranking.Config) []float64 {
	all := make([]float64, len(configs))
	for i, c := range configs {
		all[i] = c.Score
	}
	return all
}
