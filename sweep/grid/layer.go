package grid

import (
	"regexp"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/trainer"
)

// layer is a set of keys with their values: params, a variant, or --set.
type layer struct {
	at      position
	entries []*entry
}

// entry is one key of a layer, with the values that it takes.
type entry struct {
	key    string
	at     position
	values []value // unless span is set
	span   *span
	listed bool // written as a list or range, even if of one value

	// Learned while expanding.
	reached  bool           // some variant kept it
	used     bool           // it was active in some config
	resolved map[int]string // the canonical form of each value met
}

// value is one value of an entry.
type value struct {
	plan.Value
	at     position
	advice string // if it looks like another tool's spelling
}

// size is the number of values; 0 for a continuous range.
func (e *entry) size() int {
	if e.span != nil {
		return e.span.n
	}
	return len(e.values)
}

func (e *entry) value(i int) value {
	if e.span != nil {
		return value{Value: e.span.point(float64(i), float64(max(1, e.span.n-1))), at: e.at}
	}
	return e.values[i]
}

func (r *reader) readLayer(section string, n *node) layer {
	if n.kind != mapping && !n.empty() {
		r.faults.add(n.at, section, "takes keys with values, like {agent: ppo, gamma: [0.9, 0.99]}, with a space after each colon")
	}
	l := layer{at: n.at}
	first := map[string]position{}
	fields := r.flatten("", n)
	if len(fields) > maxKeys {
		r.faults.add(n.at, section, "has over %d keys, the limit; give your program a file of the constant ones", maxKeys)
		return l
	}
	ownEnv := slices.ContainsFunc(fields, func(f field) bool { return f.key == plan.EnvPrefix+"command" })
	for _, f := range fields {
		if at, twice := first[f.key]; twice {
			r.faults.add(f.at, f.key, "is already set at %v; keep one of the two", at)
			continue
		}
		first[f.key] = f.at
		if isWrappers(f) && !ownEnv {
			f.value = &node{kind: list, at: f.value.at, items: []*node{f.value}}
		}
		if e := r.readEntry(f); e != nil {
			l.entries = append(l.entries, e)
		}
	}
	return l
}

// flatten turns nested keys into dotted ones.
func (r *reader) flatten(prefix string, n *node) (fields []field) {
	for _, f := range n.fields {
		f.key = prefix + f.key
		if f.value.kind == mapping && !isRange(f) {
			if len(f.value.fields) == 0 && f.key != "args" {
				r.warnings.add(f.at, f.key, "is an empty {}, which sets nothing; give it a value, or remove it")
			} else if !r.refuseNesting(f) {
				fields = append(fields, r.flatten(f.key+".", f.value)...)
			}
			continue
		}
		switch f.key {
		case plan.EnvPrefix + "name":
			f.key = plan.Env
		case trainer.ReadKey + ".format":
			f.key = trainer.ReadKey
		}
		fields = append(fields, f)
	}
	return fields
}

var likeVariable = regexp.MustCompile(`^[A-Z][A-Z\d]*_[A-Z\d_]+$|^PYTHON[A-Z]+$|^(?:DISPLAY|PATH)$`)

// readEntry returns nil if the key is left with no value.
func (r *reader) readEntry(f field) *entry {
	e := &entry{key: f.key, at: f.at, resolved: map[int]string{}}
	n := f.value
	r.adviseOnTypography(f.key, &node{at: f.at, text: f.key}, false)
	if name, ok := strings.CutPrefix(f.key, plan.EnvPrefix); ok && likeVariable.MatchString(name) {
		r.warnings.add(f.at, f.key, "is an option of the environment, and sets no variable; for one, write %s%s", plan.VariablesPrefix, name)
	}
	switch {
	case r.refuseTorn(f.key, n):
		return nil
	case n.empty() && !r.words.knows(f.key):
		r.faults.add(f.at, f.key, "%s", r.words.whyNoValue(f.key))
		return nil
	case n.kind == mapping:
		e.span, e.listed = r.readSpan(f), true
		if e.span == nil {
			return nil
		}
		return e
	case n.kind == list && len(n.items) == 0:
		r.faults.add(n.at, f.key, "is an empty list; give it a value, or remove the key")
	}
	choices := []*node{n}
	holdsLists := slices.ContainsFunc(n.items, func(item *node) bool { return item.kind == list })
	if n.kind == list && (holdsLists || !r.words.takes(f.key, param.List)) {
		choices, e.listed = n.items, true
		r.adviseOnTag(f.key, n)
	}
	for _, choice := range choices {
		if v, ok := r.readValue(f.key, choice); ok {
			e.values = append(e.values, v)
		}
	}
	if len(e.values) == 0 {
		return nil
	}
	r.warnOfSlips(e, choices)
	return e
}

func (r *reader) readValue(key string, n *node) (value, bool) {
	if n.kind == mapping {
		if set := n.asSet(); set != "" {
			r.faults.add(n.at, key, "a list cannot hold a set; write %s in its place", set)
		}
		r.faults.add(n.at, key, "a list cannot hold keys or ranges; to give each choice its own settings, use variants")
		return value{}, false
	}
	v := value{at: n.at, advice: r.advise(key, n)}
	if n.kind == list && r.words.freeForm(key) {
		v.JSON = r.freeFormJSON(key, n)
		v.Texts = []string{v.JSON}
		return v, true
	}
	var ok bool
	if v.Texts, ok = r.texts(key, n); !ok {
		return v, false
	}
	if n.kind == scalar && r.words.takes(key, param.List) && strings.Contains(n.text, " ") {
		r.faults.add(n.at, key, "must be a list, not one text: write it like [%s]", strings.Join(strings.Fields(strings.ReplaceAll(n.text, ",", " ")), ", "))
	}
	v.JSON = r.freeFormJSON(key, n)
	return v, true
}

// texts reads a scalar or a flat list.
func (r *reader) texts(key string, n *node) ([]string, bool) {
	texts := []string{}
	for _, item := range n.asList() {
		switch {
		case item.empty():
			r.faults.add(item.at, key, "has no value; give it one, or remove it")
			return nil, false
		case item.kind == scalar:
			texts = append(texts, item.text)
		case n.kind == list && len(item.fields) == 1 && item.fields[0].value.empty():
			// YAML reads an unquoted {placeholder} as a mapping.
			texts = append(texts, "{"+item.fields[0].key+"}")
		default:
			r.faults.add(item.at, key, "takes plain values here; quote text that holds a colon, braces or brackets")
			return nil, false
		}
	}
	return texts, true
}
