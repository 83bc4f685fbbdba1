package plan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"rlsweep/param"
	"rlsweep/results"
)

// Users' folders are named by what this file computes, so its output must never change.

// encoder writes configs as JSON. One config is much like the one before, so it
// keeps that one's text, which makes a large grid several times quicker.
type encoder struct {
	values  []param.Value
	members [][]byte // "key":value for each of values
	order   []int    // of values, by key
	text    []byte
}

// identify fills in the config's Params, and its ID: the start of the SHA-256 of
// "<agent revision> <env revision> <JSON of the hashed values>".
func (e *encoder) identify(c *Config, values []param.Value) {
	e.update(values)
	e.text = e.appendObject(e.text[:0], true)
	c.Params = string(e.text)
	e.text = e.appendObject(fmt.Appendf(e.text[:0], "%d %d ", c.AgentRevision, c.EnvRevision), false)
	c.ID = results.ID(e.text)
	for _, v := range values {
		if v.Unhashed {
			c.Unhashed = append(c.Unhashed, v.Key)
		}
	}
}

func (e *encoder) update(values []param.Value) {
	sameKeys := slices.EqualFunc(e.values, values, func(a, b param.Value) bool { return a.Key == b.Key })
	if !sameKeys {
		e.members, e.order = make([][]byte, len(values)), make([]int, len(values))
		for i := range e.order {
			e.order[i] = i
		}
		slices.SortFunc(e.order, func(i, j int) int { return strings.Compare(values[i].Key, values[j].Key) })
	}
	for i, v := range values {
		if !sameKeys || !Equal(v.Value, e.values[i].Value) {
			e.members[i] = appendValue(append(appendString(e.members[i][:0], v.Key), ':'), v.Value)
		}
	}
	e.values = append(e.values[:0], values...)
}

// Equal compares resolved values.
func Equal(a, b any) bool {
	switch a.(type) {
	case float64, int, bool, string:
		return a == b
	}
	return reflect.DeepEqual(a, b)
}

func (e *encoder) appendObject(text []byte, unhashedToo bool) []byte {
	separator := byte('{')
	for _, i := range e.order {
		if unhashedToo || !e.values[i].Unhashed {
			text, separator = append(append(text, separator), e.members[i]...), ','
		}
	}
	return append(text, '}')
}

func appendValue(text []byte, value any) []byte {
	switch v := value.(type) {
	case float64:
		return appendReal(text, v)
	case int:
		return strconv.AppendInt(text, int64(v), 10)
	case bool:
		return strconv.AppendBool(text, v)
	case string:
		return appendString(text, v)
	case []float64:
		return appendList(text, v)
	case []string:
		return appendList(text, v)
	default:
		return appendMarshalled(text, v)
	}
}

// appendReal writes 1 as 1.0, so that readers of the JSON can tell a real parameter from a whole one.
func appendReal(text []byte, x float64) []byte {
	start := len(text)
	if text = strconv.AppendFloat(text, x, 'g', -1, 64); !bytes.ContainsAny(text[start:], ".e") {
		text = append(text, ".0"...)
	}
	return text
}

func appendList[T any](text []byte, values []T) []byte {
	text = append(text, '[')
	for i, v := range values {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendValue(text, v)
	}
	return append(text, ']')
}

func appendString(text []byte, s string) []byte {
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return appendMarshalled(text, s)
	}
	return append(append(append(text, '"'), s...), '"')
}

func appendMarshalled(text []byte, value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // only strings, and values that were read from JSON, come here
	}
	return append(text, encoded...)
}
