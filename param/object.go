package param

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Member is one resolved parameter.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Object is the flat JSON in which a job stores its parameters, in their stored order.
type Object []Member

// ParseObject reads a flat JSON object.
func ParseObject(text string) (Object, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('{') {
		return nil, errors.New("params is not a JSON object")
	}
	var params Object
	for decoder.More() {
		key, err := decoder.Token()
		var value json.RawMessage
		if err := errors.Join(err, decoder.Decode(&value)); err != nil {
			return nil, err
		}
		params = append(params, Member{key.(string), value})
	}
	return params, nil
}

// Get returns the parameter with this key.
func (ps Object) Get(key string) (Member, bool) {
	i := slices.IndexFunc(ps, func(p Member) bool { return p.Key == key })
	if i < 0 {
		return Member{}, false
	}
	return ps[i], true
}

// MarshalJSON writes an object, in the parameters' order.
func (ps Object) MarshalJSON() ([]byte, error) {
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
func (p Member) Number() (float64, bool) {
	number, err := strconv.ParseFloat(string(p.Value), 64)
	return number, err == nil
}

// Text is the value as a user would type it.
func (p Member) Text() string {
	var text string
	if bytes.HasPrefix(p.Value, []byte(`"`)) && json.Unmarshal(p.Value, &text) == nil {
		return text
	}
	return string(p.Value)
}

// TextMember makes a parameter of a string.
func TextMember(key, value string) Member { return Member{key, quote(value)} }

// WholeMember makes a parameter of a whole number.
func WholeMember(key string, value int) Member {
	return Member{key, strconv.AppendInt(nil, int64(value), 10)}
}

// Without returns a copy that lacks the keys for which drop holds.
func (ps Object) Without(drop func(key string) bool) Object {
	return slices.DeleteFunc(slices.Clone(ps), func(p Member) bool { return drop(p.Key) })
}
