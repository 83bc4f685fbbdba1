package grid

import (
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/sweep/internal/plan"
)

// rule excludes the configs in which each of its keys has one of the listed values.
type rule struct {
	layer
	matched bool
}

func (r *reader) readRules(n *node) (rules []*rule) {
	for _, item := range r.items("exclude", n, "- {agent: kernel-ac, reg: 1}") {
		before := len(r.faults)
		l := r.readLayer("exclude", item)
		for _, e := range l.entries {
			if e.span != nil {
				r.faults.add(e.at, e.key, "exclude takes values or lists of them, not ranges")
			} else if !r.words.knows(e.key) && !r.words.freeForm(e.key) {
				r.faults.add(e.at, e.key, "%s", r.words.whyUnknown(e.key))
			}
		}
		if len(r.faults) == before && len(l.entries) == 0 {
			r.faults.add(item.at, "exclude", "an empty rule would exclude everything; give it keys, like {agent: kernel-ac, reg: 1}")
		}
		if len(r.faults) == before {
			rules = append(rules, &rule{layer: l})
		}
	}
	return rules
}

func (x *expansion) excluded(s *space, res *plan.Resolution) (excluded bool) {
	for _, r := range x.rules {
		if !slices.ContainsFunc(r.entries, func(e *entry) bool { return !e.matches(s, res) }) {
			r.matched, excluded = true, true
		}
	}
	return excluded
}

// matches reports whether the key is active, with one of the entry's values.
func (e *entry) matches(s *space, res *plan.Resolution) bool {
	i := slices.IndexFunc(res.Values, func(v param.Value) bool { return v.Key == e.key })
	if i < 0 {
		return false
	}
	actual := res.Values[i].Value
	if given, ok := s.given[e.key]; ok && blamed(res, e.key) { // a rule may be there to drop just this
		actual = given.Texts
	}
	return slices.ContainsFunc(e.values, func(v value) bool { return means(v.Value, actual) })
}

// means reports whether v, read as the type of actual, is equal to it.
func means(v plan.Value, actual any) bool {
	var texts []string
	switch a := actual.(type) {
	case []string:
		texts = a
	case []float64:
		for _, x := range a {
			texts = append(texts, param.Format(x))
		}
	case bool:
		var b bool
		read := param.Resolve(map[string][]string{"": v.Texts}, func(p *param.Set) { b = p.Bool("", false, "") })
		return len(read.Faults) == 0 && a == b
	case []any, nil:
		return withoutPoints(v.JSON) == encode(a)
	default:
		texts = []string{param.Format(a)}
	}
	return slices.EqualFunc(v.Texts, texts, sameText)
}

func sameText(a, b string) bool {
	if strings.EqualFold(a, b) {
		return true
	}
	x, isNumber := number(a)
	if !isNumber {
		return false
	}
	y, isNumber := number(b)
	return isNumber && x == y
}

func (x *expansion) checkRules() {
	for _, r := range x.rules {
		const unmatched = "matches no config; check its values, and that each key is active for the agent, or remove it"
		switch {
		case r.matched || slices.ContainsFunc(r.entries, func(e *entry) bool { return x.words.mayBeIdleThrough(e.key, x.faulty) }):
		case x.search != nil || r.at.line > 0 && len(x.overrides.entries) > 0: // a draw or --set may have left the config out
			x.warnings.add(r.at, "exclude", unmatched)
		default:
			x.faults.add(r.at, "exclude", unmatched)
		}
	}
	if len(x.Configs) == 0 && len(x.faults) == 0 {
		x.faults.add(x.rules[0].at, "exclude", "leaves no config; remove a rule")
	}
}
