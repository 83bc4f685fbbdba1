package wandb

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// python writes a value as Python's repr does.
func python(n *yaml.Node) string {
	n = resolved(n)
	switch v := decode(n).(type) {
	case []any:
		return list(n, python)
	case map[string]any, map[any]any:
		var members []string
		for pair := range slices.Chunk(n.Content, 2) {
			members = append(members, pythonText(pair[0].Value)+": "+python(pair[1]))
		}
		return "{" + strings.Join(members, ", ") + "}"
	case nil:
		return "None"
	case bool:
		return map[bool]string{true: "True", false: "False"}[v]
	case int:
		return strconv.Itoa(v)
	case float64:
		if size := math.Abs(v); size >= 1e-4 && size < 1e16 {
			return strconv.FormatFloat(v, 'f', -1, 64)
		}
		return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(v, 'e', -1, 64), "+"))
	}
	return pythonText(n.Value)
}

func pythonText(text string) string {
	text = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`).Replace(text)
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `\'`) + "'"
}

// nestedWords lists every value that a nested parameter can take, each as one word.
// It cannot if one of its keys has a range, or if they are too many.
func (c *conversion) nestedWords(n *yaml.Node) (words []string, ok bool) {
	const most = 10_000
	var all map[string]parameter
	if !c.worded || n.IsZero() || n.Decode(&all) != nil {
		return nil, false
	}
	words = []string{""}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		choices, ok := c.choices(all[name])
		if !ok || len(words)*len(choices) > most {
			return nil, false
		}
		var longer []string
		for _, word := range words {
			for _, choice := range choices {
				longer = append(longer, word+", "+pythonText(name)+": "+choice)
			}
		}
		words = longer
	}
	for i, word := range words {
		words[i] = "{" + strings.TrimPrefix(word, ", ") + "}"
	}
	return words, true
}

func (c *conversion) choices(p parameter) (words []string, ok bool) {
	low, lowIsWhole := p.Min.(int)
	high, highIsWhole := p.Max.(int)
	switch values := resolved(&p.Values); {
	case !p.Parameters.IsZero():
		return c.nestedWords(&p.Parameters)
	case !p.Value.IsZero():
		words = []string{python(&p.Value)}
	case values.Kind == yaml.SequenceNode:
		for _, item := range values.Content {
			words = append(words, python(item))
		}
	case lowIsWhole && highIsWhole && high-low < 1000 && (p.Distribution == "" || p.Distribution == "int_uniform"):
		for n := low; n <= high; n++ {
			words = append(words, strconv.Itoa(n))
		}
	}
	return words, len(words) > 0
}
