package param

import (
	"fmt"
	"strconv"
	"strings"
)

// Resolved is the outcome of declaring settings against a user's values.
type Resolved struct {
	Values   []Value // the active parameters, in the order declared
	Added    []Value // the old behaviour of each key that departs from it; see [Set.Added]
	Faults   []Note
	Warnings []Note
}

// Value is one resolved parameter: a float64, int, bool, string, []float64 or
// []string, or for a free-form key whatever JSON can hold.
type Value struct {
	Key      string
	Value    any
	Unhashed bool // left out of job ids; see [Set.Added]
}

// Note is a message about one key.
type Note struct {
	Key, Message string
}

// Info describes a parameter to users. A key whose default differs between
// conditions has one Info for each.
type Info struct {
	Key, Default, Allowed, Help string
	When                        string // empty if the key is always active
	Kind                        Kind
	Main                        bool // see [Set.Main]
}

// Kind is the type of a parameter's values.
type Kind int

// The kinds.
const (
	Other Kind = iota // a real number, a text, or anything
	Whole
	Switch
	Sizes
	List // one value is itself a list
)

// Resolve runs declare with the user's values, as typed; a scalar is a list of
// one. Given keys that are never declared are idle, and are passed over.
func Resolve(given map[string][]string, declare func(*Set)) Resolved {
	p := Set{given: given, resolved: Resolved{Values: make([]Value, 0, 8)}}
	declare(&p)
	return p.resolved
}

// Describe lists every parameter that declare can reach, idle or not.
func Describe(declare func(*Set)) []Info {
	p := Set{describing: true}
	declare(&p)
	return p.described
}

// Format writes a resolved value as a user would type it.
func Format(value any) string {
	switch v := value.(type) {
	case float64:
		return strconv.FormatFloat(v, 'g', -1, 64)
	case []float64:
		return formatList(v)
	case []string:
		return formatList(v)
	default:
		return fmt.Sprint(v)
	}
}

func formatList[T any](values []T) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = Format(v)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
