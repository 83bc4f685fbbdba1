package wandb

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parameter is W&B's account of the values of one.
type parameter struct {
	Value, Values, Parameters yaml.Node
	Probabilities             []float64
	Distribution              string
	Min, Max, Q, Mu, Sigma    any
	Others                    map[string]any `yaml:",inline"`
}

var plainKey = regexp.MustCompile(`^[A-Za-z_][\w.-]*$`)

func (c *conversion) readParameters(prefix string, n *yaml.Node) error {
	var all map[string]parameter
	if err := n.Decode(&all); err != nil {
		return fmt.Errorf("needs a value, values or a distribution under each parameter: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		p, name := all[name], prefix+name
		if !p.Parameters.IsZero() {
			if err := c.readParameters(name+".", &p.Parameters); err != nil {
				return err
			}
			continue
		}
		values, err := c.values(name, p)
		if err != nil {
			return fmt.Errorf("has a parameter %q that %w", name, err)
		}
		for _, key := range slices.Sorted(maps.Keys(p.Others)) {
			c.note("%q: %q has no counterpart", name, key)
		}
		switch {
		case name == "seed" && c.style != "" && seedList.MatchString(values):
			c.seeds = "[" + strings.Trim(values, "[]") + "]"
		case plainKey.MatchString(name):
			c.args = append(c.args, name+": "+values)
		default:
			c.args = append(c.args, strconv.Quote(name)+": "+values)
		}
	}
	return nil
}

var seedList = regexp.MustCompile(`^\[?\d+(, \d+)*\]?$`)

// values spells a parameter's as a grid does.
func (c *conversion) values(name string, p parameter) (string, error) {
	if len(p.Probabilities) > 0 {
		c.note("%q: its values are equally likely", name)
	}
	switch values := resolved(&p.Values); {
	case !p.Value.IsZero() && resolved(&p.Value).Kind == yaml.SequenceNode:
		return "[" + c.spell(name, &p.Value) + "]", nil
	case !p.Value.IsZero():
		return c.spell(name, &p.Value), nil
	case values.Kind == yaml.SequenceNode && len(values.Content) > 0:
		return c.spell(name, values), nil
	case !values.IsZero():
		return "", fmt.Errorf("needs a list for values, in line %d", values.Line)
	}
	return c.span(name, p)
}

func resolved(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// spell writes a value so that the program gets the words that W&B gave it.
func (c *conversion) spell(name string, n *yaml.Node) string {
	var value any
	n = resolved(n)
	_ = n.Decode(&value) // the whole file has been decoded
	// W&B reads YAML 1.1, in which these are switches.
	if word := strings.ToLower(n.Value); n.Style == 0 && slices.Contains([]string{"yes", "no", "on", "off"}, word) {
		value = word == "yes" || word == "on"
	}
	switch v := value.(type) {
	case []any:
		items := make([]string, len(n.Content))
		for i, item := range n.Content {
			items[i] = c.spell(name, item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]any, map[any]any:
		text, _ := json.Marshal(v)
		c.note("%q: the mapping in line %d is passed as JSON text", name, n.Line)
		return strconv.Quote(string(text))
	case nil:
		if c.style == "equals" || c.style == "argparse" {
			return `"None"`
		}
		return "null"
	case bool:
		if c.switchesText {
			return map[bool]string{true: `"True"`, false: `"False"`}[v]
		}
		return strconv.FormatBool(v)
	case int:
		if text := strconv.Itoa(v); len(text) < 16 { // a grid takes no longer number
			return text
		}
	case float64:
		if isFinite(v) {
			return spellReal(v)
		}
		return strconv.Quote(strings.ToLower(strings.TrimPrefix(fmt.Sprint(v), "+")))
	}
	return strconv.Quote(n.Value)
}
