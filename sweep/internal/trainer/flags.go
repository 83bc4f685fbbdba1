package trainer

import (
	"encoding/csv"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The styles of {flags}.
const (
	argparse = "argparse"
	tyro     = "tyro"
	equals   = "equals"
	hydra    = "hydra"
	absl     = "absl"
	colon    = "colon"
)

// flags writes the arguments as words, by name, with nested names dotted.
func flags(style, prefix string, args map[string]any) (words []string) {
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if nested, ok := args[name].(map[string]any); ok && style != colon {
			words = append(words, flags(style, prefix+name+".", nested)...)
		} else {
			words = append(words, flag(style, prefix, name, args[name])...)
		}
	}
	return words
}

func flag(style, prefix, name string, value any) []string {
	switch style {
	case hydra:
		return []string{prefix + name + "=" + literal(value, hydraScalar, func(key string) string { return key })}
	case colon:
		return []string{name + ":" + literal(value, pythonScalar, func(key string) string { return pythonScalar(key) })}
	case absl:
		return abslFlag(prefix, name, value)
	case tyro:
		return tyroFlag(prefix, name, value)
	}
	flag := "--" + prefix + name
	switch {
	case value == true:
		return []string{flag}
	case value == false || value == nil:
		return nil
	case style == equals:
		return []string{flag + "=" + argumentText(value)}
	}
	return withValues(flag, value, items(value))
}

// plainNegative is all that argparse takes for a value, of what starts with a hyphen.
var plainNegative = regexp.MustCompile(`^-\d*\.?\d+$`)

func withValues(flag string, value any, words []string) []string {
	if _, isList := value.([]any); !isList && strings.HasPrefix(words[0], "-") && !plainNegative.MatchString(words[0]) {
		return []string{flag + "=" + words[0]}
	}
	return append([]string{flag}, words...)
}

// items writes each item of a list as a word, or else the one value.
func items(value any) (words []string) {
	list, isList := value.([]any)
	if !isList {
		return []string{argumentText(value)}
	}
	for _, item := range list {
		text := argumentText(item)
		if _, isText := item.(string); !isText && strings.HasPrefix(text, "-") && !plainNegative.MatchString(text) {
			x, _ := strconv.ParseFloat(text, 64) // like -1e-07
			text = strconv.FormatFloat(x, 'f', -1, 64)
		}
		words = append(words, text)
	}
	return words
}

// tyroFlag spells names as tyro itself does: after a list, it takes any other spelling for a further item.
func tyroFlag(prefix, name string, value any) []string {
	spell := strings.NewReplacer("_", "-").Replace
	flag := "--" + spell(prefix+name)
	switch v := value.(type) {
	case bool:
		if !v {
			flag = "--" + spell(prefix+"no-"+name)
		}
		return []string{flag}
	case []any:
		return append([]string{flag}, items(tyroItems(v))...)
	}
	return withValues(flag, value, items(tyroItems([]any{value})[0]))
}

// tyroItems flattens a list, as tyro fills a list of pairs from a row of words.
func tyroItems(list []any) (flat []any) {
	for _, item := range list {
		switch v := item.(type) {
		case []any:
			flat = append(flat, tyroItems(v)...)
		case bool, nil:
			flat = append(flat, pythonScalar(v))
		default:
			flat = append(flat, v)
		}
	}
	return flat
}

func abslFlag(prefix, name string, value any) []string {
	flag := "--" + prefix + name
	switch v := value.(type) {
	case nil:
		return nil
	case bool:
		if v {
			return []string{flag}
		} else if prefix == "" { // a nested name is a field of ml_collections, which has no --no
			return []string{"--no" + name}
		}
	case []any:
		var row strings.Builder // absl reads a list as a row of CSV
		writer := csv.NewWriter(&row)
		_ = writer.WriteAll([][]string{items(v)}) // memory takes all
		return []string{flag + "=" + strings.TrimSuffix(row.String(), "\n")}
	}
	return []string{flag + "=" + argumentText(value)}
}

// literal writes a value with JSON's brackets, and another language's scalars and keys.
func literal(value any, scalar func(any) string, key func(string) string) string {
	var parts []string
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			parts = append(parts, literal(item, scalar, key))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, key(name)+":"+literal(v[name], scalar, key))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return scalar(value)
}

// pythonScalar is what eval turns into the value, as the RL Zoo has it do.
func pythonScalar(value any) string {
	switch v := value.(type) {
	case nil:
		return "None"
	case bool:
		return map[bool]string{true: "True", false: "False"}[v]
	case string:
		return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`).Replace(v) + "'"
	}
	return argumentText(value)
}

var (
	hydraPlain  = regexp.MustCompile(`^[\w/:+.$%*@?|-]([\w/:+.$%*@?| -]*[\w/:+.$%*@?|-])?$`)
	hydraEscape = regexp.MustCompile(`(\\*)('|$)`)
)

// hydraScalar quotes the text that Hydra's grammar would take for something else.
func hydraScalar(value any) string {
	text, isText := value.(string)
	if !isText {
		return argumentText(value)
	}
	_, notNumber := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if hydraPlain.MatchString(text) && notNumber != nil && !slices.Contains([]string{"true", "false", "null"}, strings.ToLower(text)) {
		return text
	}
	return "'" + strings.ReplaceAll(hydraEscape.ReplaceAllString(text, "$1$1$2"), "'", `\'`) + "'"
}
