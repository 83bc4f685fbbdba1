package grid

import (
	"encoding/json"
	"math"
	"regexp"
	"strings"

	"rlsweep/param"
	"rlsweep/sweep/internal/plan"
)

var (
	anyNumber      = param.Between(math.Inf(-1), math.Inf(1))
	unclearNumeral = regexp.MustCompile(`^[+-]?(\d+,\d[\d,.]*|0\d+|\d{16,})$`)
)

// number reads text as the product's own numeric keys do.
func number(text string) (x float64, ok bool) {
	resolved := param.Resolve(map[string][]string{"": {text}}, func(p *param.Set) { x = p.Float("", 0, anyNumber, "") })
	return x, len(resolved.Faults) == 0
}

// freeFormJSON is a value as a key of no declared type takes it.
func (r *reader) freeFormJSON(key string, n *node) string { return encode(r.freeFormValue(key, n)) }

func encode(value any) string {
	encoded, _ := json.Marshal(value) // holds only JSON's types, and finite numbers
	return string(encoded)
}

// listHint answers the 1,2,3 with which Hydra sweeps.
func listHint(numeral string) string {
	if !strings.Contains(numeral, ",") {
		return ""
	}
	return "; for a config each, write [" + strings.ReplaceAll(numeral, ",", ", ") + "]"
}

func (r *reader) freeFormValue(key string, n *node) any {
	switch {
	case n.kind == list:
		items := make([]any, len(n.items))
		for i, item := range n.items {
			items[i] = r.freeFormValue(key, item)
		}
		return items
	case n.kind == mapping:
		fields := map[string]any{}
		for _, f := range n.fields {
			fields[f.key] = r.freeFormValue(key, f.value)
		}
		return fields
	case n.quoted:
		if _, numeral := number(n.text); numeral && r.words.freeForm(key) && !strings.HasPrefix(key, plan.VariablesPrefix) {
			r.warnings.add(n.at, key, "is quoted, so the program gets it as text; for a number, drop the quotes")
		}
		return n.text
	}
	if r.words.freeForm(key) && unclearNumeral.MatchString(n.text) {
		r.faults.add(n.at, key, "%s is unclear as a number; write it with no comma or leading zero and at most 15 digits, or quote it as text%s", n.text, listHint(n.text))
	}
	if x, ok := number(n.text); ok {
		return r.freeFormNumber(key, n, x)
	}
	switch word := strings.ToLower(n.text); word {
	case "yes", "no", "on", "off": // as text, Python takes each for true
		if r.words.takes(key, param.Switch) { // a built-in's key, which gym:NAME may have too
			return word == "yes" || word == "on"
		} else if r.words.freeForm(key) {
			r.faults.add(n.at, key, "%s is unclear; write true or false for a switch, or quote it as text", n.text)
		}
	case "none":
		if r.words.freeForm(key) && n.text == "None" {
			r.faults.add(n.at, key, "None is unclear; write null for Python's None, or quote it as text")
		}
	case "true", "false":
		return word == "true"
	case "null", "~", "":
		return nil
	}
	return n.text
}
