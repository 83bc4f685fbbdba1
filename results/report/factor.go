package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"rlsweep/results/internal/figure"
	"rlsweep/results/internal/stats"
	"rlsweep/results/rank"
)

// factor is a setting that varies, with the configs at each of its levels.
// Settings that move together are one factor, as their effects cannot be told apart.
type factor struct {
	keys      []string
	levels    []level
	explained float64 // its share of the variance of those configs' scores
}

type level struct {
	name    string
	value   float64 // NaN unless it is a number
	configs []*rank.Config
}

const (
	mostLevels = 10
	bins       = 5 // into which more numbers than that are put
	labelKey   = "label"
)

// factors returns what varies among configs, the most telling first.
func factors(keys []string, configs []*rank.Config) []factor {
	var all []factor
	for _, key := range append([]string{labelKey}, keys...) {
		levels := levelsOf(key, configs)
		if len(levels) < 2 {
			continue
		}
		joined := false
		for i := 0; i < len(all) && !joined; i++ {
			joined = all[i].join(key, levels)
		}
		if !joined {
			all = append(all, factor{keys: []string{key}, levels: levels})
		}
	}
	for i := range all {
		f := &all[i]
		f.levels = fewer(f.levels)
		groups := make([][]float64, len(f.levels))
		for i, l := range f.levels {
			groups[i] = scores(l.configs)
		}
		f.explained = stats.Explained(groups)
	}
	slices.SortStableFunc(all, func(a, b factor) int { return cmp.Compare(b.explained, a.explained) })
	return all
}

// join takes in a key whose levels hold the same configs as the factor's.
func (f *factor) join(key string, levels []level) bool {
	if len(levels) != len(f.levels) {
		return false
	}
	placeOf := map[*rank.Config]int{}
	for i, l := range levels {
		placeOf[l.configs[0]] = i
	}
	places, shared := make([]int, len(levels)), false
	for i, l := range f.levels {
		places[i], shared = placeOf[l.configs[0]], shared || len(l.configs) > 1
		if !slices.Equal(l.configs, levels[places[i]].configs) {
			return false
		}
	}
	// In a random search each config is a level of every key, though the keys are independent.
	falling := slices.IsSortedFunc(places, func(a, b int) int { return b - a })
	if !shared && numeric(levels) && numeric(f.levels) && !slices.IsSorted(places) && !falling {
		return false
	}
	f.keys = append(f.keys, key)
	for i := range f.levels {
		f.levels[i].name += together + levels[places[i]].name
	}
	return true
}

// together stands between the keys of one factor, and between their values.
const together = " / "

func (f factor) title() string { return rank.Printable(strings.Join(f.keys, together)) }

// axisLabel is as much of the title as a small figure has room for.
func (f factor) axisLabel() string { return figure.Shorten(f.title(), 40) }

func (f factor) fileName() string { return strings.Join(f.keys, "_") }

// levelsOf gives each of the key's values a level, in rising order.
func levelsOf(key string, configs []*rank.Config) []level {
	var levels []level
	places := map[string]int{}
	for _, c := range withChoiceOf(key, configs) {
		l, exact := level{name: rank.Printable(c.Label), value: math.NaN()}, c.Label
		if p, ok := c.Setting(key); ok {
			l.name, exact = rank.Display(p), p.Canonical()
			if number, ok := p.Number(); ok {
				l.value = number
			}
		}
		if _, ok := places[exact]; !ok {
			places[exact], levels = len(levels), append(levels, l)
		}
		levels[places[exact]].configs = append(levels[places[exact]].configs, c)
	}
	slices.SortStableFunc(levels, byValue)
	return levels
}

func byValue(a, b level) int {
	return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.name, b.name))
}

func numeric(levels []level) bool {
	return !slices.ContainsFunc(levels, func(l level) bool { return math.IsNaN(l.value) })
}

// fewer leaves as many levels as can be drawn: bins of numbers, or else those of the best configs.
func fewer(levels []level) []level {
	switch {
	case len(levels) <= mostLevels:
		return levels
	case numeric(levels):
		return binned(levels)
	}
	slices.SortFunc(levels, func(a, b level) int { return a.configs[0].Rank - b.configs[0].Rank })
	return slices.SortedFunc(slices.Values(levels[:mostLevels]), byValue)
}

// withChoiceOf keeps the configs of agents for which key varies. Otherwise one
// agent's default would be credited with that agent's merit.
func withChoiceOf(key string, configs []*rank.Config) []*rank.Config {
	if key == labelKey || key == "agent" {
		return configs
	}
	first, varies := map[string]string{}, map[string]bool{}
	for _, c := range configs {
		if p, ok := c.Setting(key); ok {
			first[c.Agent] = cmp.Or(first[c.Agent], p.Canonical())
			varies[c.Agent] = varies[c.Agent] || first[c.Agent] != p.Canonical()
		}
	}
	return slices.DeleteFunc(slices.Clone(configs), func(c *rank.Config) bool {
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

func scores(configs []*rank.Config) []float64 {
	all := make([]float64, len(configs))
	for i, c := range configs {
		all[i] = c.Score
	}
	return all
}
