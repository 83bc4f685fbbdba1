package plan

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rlsweep/param"
)

// Users' folders are named by what this file computes, so it must never change.

const idBytes = 8

// identify fills in the config's Params, and its ID: the start of the SHA-256 of
// "<agent revision> <env revision> <JSON of the hashed values>".
func (c *Config) identify(values []param.Value) {
	sorted := slices.SortedFunc(slices.Values(values), func(a, b param.Value) int { return strings.Compare(a.Key, b.Key) })
	text := appendObject(make([]byte, 0, 1024), sorted)
	c.Params = string(text)

	hashed := slices.DeleteFunc(sorted, func(v param.Value) bool { return v.Unhashed })
	c.ID = digest(appendObject(fmt.Appendf(text[:0], "%d %d ", c.AgentRevision, c.EnvRevision), hashed))
}

// JobID is the start of the SHA-256 of "<config id> <seed>".
func JobID(configID string, seed int64) string {
	return digest(strconv.AppendInt([]byte(configID+" "), seed, 10))
}

func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:idBytes])
}

func appendObject(text []byte, values []param.Value) []byte {
	text = append(text, '{')
	for i, v := range values {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendValue(append(appendString(text, v.Key), ':'), v.Value)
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
