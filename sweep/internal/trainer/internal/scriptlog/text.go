package scriptlog

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// matches reads a row from each match of a pattern, with a number from each named group.
type matches struct {
	nameTable
	source Source
	rows   int64
}

func newMatches(s Source) parser {
	m := &matches{source: s}
	for _, name := range s.Pattern.SubexpNames() {
		if name != "" {
			m.number([]byte(name))
		}
	}
	return m
}

// longestMatch bounds how far back the start of a match of several lines may lie.
const longestMatch = 64 << 10

// CompilePattern checks a pattern for [Text], in which ^ and $ match at the ends of lines.
func CompilePattern(text string) (*regexp.Regexp, error) {
	if _, err := regexp.Compile(text); err != nil {
		return nil, fmt.Errorf("%w; it takes Go's syntax, which has no look-ahead, look-behind or back-references", err)
	}
	pattern := regexp.MustCompile("(?m)" + text)
	switch has := func(name string) bool { return pattern.SubexpIndex(name) >= 0 }; {
	case !has("return"):
		return nil, errors.New(`needs a group named return, like 'reward: (?P<return>\S+), length: (?P<steps>\d+)'`)
	case has("steps") && has("total_steps"):
		return nil, errors.New("has groups named steps and total_steps; keep one of the two")
	}
	return pattern, nil
}

func (m *matches) parse(part []byte, last bool, emit func(scalar)) (taken int, err error) {
	text := wholeLines(part, last)
	for _, match := range m.source.Pattern.FindAllSubmatchIndex(text, -1) {
		if err := m.readMatch(text, match, emit); err != nil {
			return taken, err
		}
		taken = match[1]
	}
	if last {
		return len(part), nil
	}
	if old := len(text) - longestMatch; old > taken {
		taken += bytes.LastIndexByte(text[taken:old], '\n') + 1
	}
	return taken, nil
}

var groupedDigits = regexp.MustCompile(`^-?\d{1,3}(?:[,_]\d{3})+(?:\.\d*)?$`)

func (m *matches) readMatch(text []byte, match []int, emit func(scalar)) error {
	m.rows++
	for i, name := range m.source.Pattern.SubexpNames() {
		if name == "" || match[2*i] < 0 {
			continue
		}
		// A group like \S+ also takes NumPy's brackets, and the comma or full stop after a number.
		cell := strings.TrimRight(strings.TrimLeft(string(text[match[2*i]:match[2*i+1]]), " ["), " ],;.")
		value, isNumber := number(cell)
		if !isNumber && groupedDigits.MatchString(cell) {
			value, isNumber = number(strings.NewReplacer(",", "", "_", "").Replace(cell))
		}
		if isNumber {
			emit(scalar{row: m.rows, name: m.index[name], value: value})
		} else if name == m.source.returnName() || name == m.source.stepsName() {
			return fmt.Errorf("has %.40q for %s in %.100q, which is no number", cell, name, text[match[0]:match[1]])
		}
	}
	return nil
}
