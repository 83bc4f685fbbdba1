package param

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
)

// Others declares, as free-form, every key that starts with prefix and has not
// been declared yet. It returns them without the prefix and with dotted keys
// nested, ready to hand to another program as JSON. Each value is given as one
// JSON text; what is not JSON stays a string, and a whole number is an int.
func (p *Set) Others(prefix, help string) map[string]any { return p.others(prefix, help, false) }

// OverlappingOthers is [Set.Others] where a key may have both a value and keys under it. Those then stay dotted.
func (p *Set) OverlappingOthers(prefix, help string) map[string]any {
	return p.others(prefix, help, true)
}

func (p *Set) others(prefix, help string, overlapping bool) map[string]any {
	tree := map[string]any{}
	if p.describing {
		p.describe(Info{Key: prefix + "*", Allowed: "anything", Help: help})
		return tree
	}
	for _, key := range slices.Sorted(maps.Keys(p.given)) {
		name, ok := strings.CutPrefix(key, prefix)
		if !ok || p.index(key) >= 0 {
			continue
		}
		value := declare(p, Info{Key: key}, nil, nil, single(parseFreeForm))
		if nested := nest(tree, name, value); !nested && overlapping {
			tree[name] = value
		} else if !nested {
			p.Fault(key, "lies under a key that already has a value; keep one of the two")
		}
	}
	return tree
}

func parseFreeForm(text string) (value any, err error) {
	if !json.Valid([]byte(text)) {
		return text, nil
	}
	err = json.Unmarshal([]byte(text), &value)
	if x, ok := value.(float64); ok && x == math.Trunc(x) && math.Abs(x) < maxWhole {
		return int(x), err
	}
	return value, err
}

func nest(tree map[string]any, key string, value any) bool {
	head, rest, dotted := strings.Cut(key, ".")
	if !dotted {
		tree[key] = value
		return true
	}
	if _, taken := tree[head]; !taken {
		tree[head] = map[string]any{}
	}
	branch, ok := tree[head].(map[string]any)
	return ok && nest(branch, rest, value)
}
