package ranking

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Param is one resolved parameter.
type Param struct {
	Key   string
	Value json.RawMessage
}

// Params keep the order in which they were stored.
type Params []Param

// ParseParams reads a flat JSON object.
func ParseParams(text string) (Params, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('{') {
		return nil, errors.New("params is not a JSON object")
	}
	var params Params
	for decoder.More() {
		key, err := decoder.Token()
		var value json.RawMessage
		if err := errors.Join(err, decoder.Decode(&value)); err != nil {
			return nil, err
		}
		params = append(params, Param{key.(string), value})
	}
	return params, nil
}

// Get returns the parameter with this key.
func (ps Params) Get(key string) (Param, bool) {
	i := slices.IndexFunc(ps, func(p Param) bool { return p.Key == key })
	if i < 0 {
		return Param{}, false
	}
	return ps[i], true
}

// MarshalJSON writes an object, in the parameters' order.
func (ps Params) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(ps))
	for i, p := range ps {
		members[i] = slices.Concat(quote(p.Key), []byte(":"), p.Value)
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}

func quote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // cannot fail on a string
	return quoted
}

// Number returns the value, if it is a number.
func (p Param) Number() (float64, bool) {
	number, err := strconv.ParseFloat(string(p.Value), 64)
	return number, err == nil
}

// Text is the value as a user would type it.
func (p Param) Text() string {
	var text string
	if bytes.HasPrefix(p.Value, []byte(`"`)) && json.Unmarshal(p.Value, &text) == nil {
		return text
	}
	return string(p.Value)
}

// Display is the value for a table or figure, where long fractions are of no use.
func (p Param) Display() string {
	const longestNumber = 8
	text := p.Text()
	number, ok := p.Number()
	if !ok {
		return Printable(text)
	}
	if text = strings.TrimSuffix(text, ".0"); len(text) > longestNumber && strings.Contains(text, ".") {
		return strconv.FormatFloat(number, 'g', 5, 64)
	}
	return text
}

// Printable replaces the control characters that would upset a terminal or an SVG file.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
}
