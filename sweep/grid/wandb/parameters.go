package wandb

import (
	"fmt"
	"maps"
	"math"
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
		words, whole := c.nestedWords(&p.Parameters)
		if !p.Parameters.IsZero() && !whole {
			if c.worded {
				c.note("%q has a range in it, so each of its keys is a flag of its own, and not all one word", name)
			}
			if err := c.readParameters(name+".", &p.Parameters); err != nil {
				return err
			}
			continue
		}
		for i, word := range words {
			words[i] = strconv.Quote(word)
		}
		values, err := "["+strings.Join(words, ", ")+"]", error(nil)
		if !whole {
			values, err = c.values(name, p)
		}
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
			c.args, c.names = append(c.args, name+": "+values), append(c.names, name)
		default:
			if c.namePrefix != nil {
				c.note("%q is no name for a placeholder, so command does not pass it on", name)
			}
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
		return "[" + c.spell(&p.Value) + "]", nil
	case !p.Value.IsZero():
		return c.spell(&p.Value), nil
	case values.Kind == yaml.SequenceNode && len(values.Content) > 0:
		return list(values, c.spell), nil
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

func list(n *yaml.Node, spell func(*yaml.Node) string) string {
	items := make([]string, len(n.Content))
	for i, item := range n.Content {
		items[i] = spell(item)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// decode reads a node as W&B's agent comes to have it.
func decode(n *yaml.Node) (value any) {
	_ = n.Decode(&value) // the whole file has been decoded
	// W&B reads YAML 1.1, in which these are switches.
	if word := strings.ToLower(n.Value); n.Style == 0 && slices.Contains([]string{"yes", "no", "on", "off"}, word) {
		return word == "yes" || word == "on"
	}
	if x, ok := value.(float64); ok && x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return int(x)
	}
	return value
}

// spell writes a value for a grid, so that the program gets the word that W&B gave it.
func (c *conversion) spell(n *yaml.Node) string {
	n = resolved(n)
	switch v := decode(n).(type) {
	case []any:
		if !c.worded {
			return list(n, c.spell)
		}
	case map[string]any, map[any]any:
	case nil:
		if !c.worded {
			return "null"
		}
	case bool:
		if !c.switchesText {
			return strconv.FormatBool(v)
		}
	case int:
		if text := strconv.Itoa(v); len(text) < 16 { // a grid takes no longer number
			return text
		}
	case float64:
		if isFinite(v) {
			return spellReal(v)
		}
	default:
		return strconv.Quote(n.Value)
	}
	return strconv.Quote(python(n))
}
