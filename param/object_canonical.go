package param

import (
	"bytes"
	"regexp"
)

var stringOrPointZero = regexp.MustCompile(`("(?:[^"\\]|\\.)*")|\.0\b`)

// Canonical is the value's JSON with 1.0 written as 1, for comparing. A free-form
// key's value is stored as it was written, and either spelling gives one config.
func (p Member) Canonical() string {
	if !bytes.Contains(p.Value, []byte(".0")) { // as in most, and this is quicker
		return string(p.Value)
	}
	return stringOrPointZero.ReplaceAllString(string(p.Value), "$1")
}
