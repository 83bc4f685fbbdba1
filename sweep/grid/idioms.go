package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/trainer"
)

// Another tool's way of writing a value is a warning where a key takes any text,
// since it may be meant. Where the key refuses it, the same advice is the fault.

// advise warns of what looks foreign in a value, and returns the advice for the first such part.
func (r *reader) advise(key string, n *node) (advice string) {
	r.adviseOnTag(key, n)
	if n.kind == scalar {
		return r.adviseOnText(key, n)
	}
	if set := n.asSet(); set != "" && !r.words.takes(key, param.List) {
		r.warnings.add(n.at, key, "is keys with no values; for a set, write %s", set)
	}
	if torn(n.plainTexts()) {
		r.warnings.add(n.at, key, "commas cut what is in parentheses into separate items; write a list in brackets, like [64, 64], and text in quotes")
		return ""
	}
	for _, item := range n.items {
		advice = cmp.Or(advice, r.advise(key, item))
	}
	for _, f := range n.fields {
		advice = cmp.Or(advice, r.advise(key, f.value))
	}
	return advice
}

func (r *reader) adviseOnTag(key string, n *node) {
	if n.tag != "" && !slices.Contains([]string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map"}, n.tag) {
		r.warnings.add(n.at, key, "the tag %.40s is ignored; remove it, and write one value that is a list like [[64, 64]]", n.tag)
	}
}

func (r *reader) adviseOnText(key string, n *node) (advice string) {
	command, name := key == "command" || key == plan.EnvPrefix+"command" || key == "launch", key == plan.Label || key == "version" || key == plan.EnvPrefix+"version"
	if advice = r.adviseOnTypography(key, n, name || n.quoted && !command); advice != "" {
		return advice
	}
	remedy := ", or quote it if it is meant as text"
	switch {
	case command:
		advice, remedy = idiomAdvice(n.text, inCommand), ""
	case n.quoted || key == plan.JobMemory || key == trainer.ReadKey+".pattern" || key == trainer.ReadKey+".path" || r.words.takes(key, param.Sizes) && !strings.ContainsAny(n.text, "(, "):
	case name || key == plan.Env:
		advice = idiomAdvice(n.text, inName)
	default:
		advice = idiomAdvice(n.text, inValue)
	}
	if advice == "" {
		return ""
	}
	r.warnings.add(n.at, key, "%.80s is taken as text; %s%s", n.text, advice, remedy)
	return fmt.Sprintf("%.80s is not how a grid writes it; %s", n.text, advice)
}

func (r *reader) adviseOnTypography(key string, n *node, prose bool) string {
	advice := typographyAdvice(n.text, prose)
	if advice != "" {
		advice = fmt.Sprintf("%.80q %s", n.text, advice)
		r.warnings.add(n.at, key, "%s", advice)
	}
	return advice
}

// plainTexts lists the unquoted scalars in a list, and lists within it as they are written.
func (n *node) plainTexts() (texts []string) {
	for _, item := range n.items {
		if !item.quoted {
			texts = append(texts, item.flow())
		}
	}
	return texts
}

// flow writes a node on one line.
func (n *node) flow() string {
	var parts []string
	for _, item := range n.items {
		parts = append(parts, item.flow())
	}
	for _, f := range n.fields {
		parts = append(parts, f.key+": "+f.value.flow())
	}
	switch {
	case n.kind == list:
		return "[" + strings.Join(parts, ", ") + "]"
	case n.kind == mapping:
		return "{" + strings.Join(parts, ", ") + "}"
	case n.quoted:
		return encode(n.text)
	}
	return n.text
}

// asSet writes as a list what YAML has made of a Python set: keys with no values.
func (n *node) asSet() string {
	var items []string
	for _, f := range n.fields {
		if !f.value.empty() {
			return ""
		}
		items = append(items, f.key)
	}
	if len(items) < 2 {
		return ""
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// refuseTorn reports whether an axis has been cut from tuples or calls, whose pieces cannot be meant as configs.
func (r *reader) refuseTorn(key string, n *node) bool {
	items := n.plainTexts()
	if r.words.takes(key, param.List) || !torn(items) {
		return false
	}
	r.faults.add(n.at, key, "YAML cuts what is in parentheses at its commas; for a tuple write a list like [[64, 64]], and for a call %s", seeTheTable)
	return true
}

// refuseNesting advises on nested keys that look like another tool's account of
// one key's values, and reports whether they are a fault.
func (r *reader) refuseNesting(f field) bool {
	if set := f.value.asSet(); set != "" && f.value.flowing {
		r.faults.add(f.value.at, f.key, "braces hold keys with values, with a space after each colon; for a set of values, write %s", set)
		return true
	}
	ours := func(inner field) bool { return r.words.knows(f.key + "." + inner.key) }
	const advice = seeTheTable
	switch {
	case slices.ContainsFunc(f.value.fields, ours) || !f.value.describesValues() || f.key == "args" && f.value.find("parameters") == nil:
		return false
	case r.words.mayBeFreeForm(f.key) || f.key == "args" || f.key == plan.Env:
		r.warnings.add(f.at, f.key, "is passed on as nested keys, not read as its values; write dotted keys like %s.%s if they are meant, or else %s",
			f.key, f.value.fields[0].key, advice)
		r.nesting[f.key] = advice
		return false
	case r.words.knows(f.key):
		r.faults.add(f.at, f.key, "takes no nested keys; %s", advice)
	default:
		r.faults.add(f.at, f.key, "%s; for its values, %s", r.words.whyUnknown(f.key), advice)
	}
	return true
}

// explain words a value's fault, with advice if there is any.
func (e *entry) explain(index int, fault string) string {
	// A comma in a number has several readings, which its own fault gives.
	if advice := e.value(index).advice; advice != "" && !strings.Contains(fault, "has a comma") && e.key != "command" {
		return advice
	}
	return fault
}
