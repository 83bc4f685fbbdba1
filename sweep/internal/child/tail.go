package child

import (
	"strings"
)

// A message quotes no more of a program's output than this; its log has the rest.
const tailBytes, tailLines = 2048, 10

// tail keeps the end of what is written to it.
type tail struct {
	end []byte
	cut bool

	follows lineWriter
	cause   traceback
}

func (t *tail) Write(data []byte) (int, error) {
	t.end = append(t.end, data...)
	if extra := len(t.end) - tailBytes; extra > 0 {
		t.end, t.cut = append(t.end[:0], t.end[extra:]...), true
	}
	t.follows.to = &t.cause
	return t.follows.Write(data)
}

// lines returns the last whole ones.
func (t *tail) lines() []string {
	lines := strings.FieldsFunc(strings.ToValidUTF8(strings.TrimSpace(string(t.end)), "?"), func(c rune) bool { return c == '\n' || c == '\r' })
	if t.cut && len(lines) > 1 {
		lines = lines[1:]
	}
	return lines[max(0, len(lines)-tailLines):]
}

func (t *tail) headline(stream string) string {
	if lines := t.lines(); len(lines) > 0 {
		return "; its " + stream + " ends: " + lines[len(lines)-1]
	}
	return ""
}

// quote gives the lines, indented, as the end of a message.
func (t *tail) quote() (text string) {
	for _, line := range t.lines() {
		text += "\n    " + line
	}
	return text
}

// quoteUnless leaves out a single line that has been said.
func (t *tail) quoteUnless(said string) string {
	if lines := t.lines(); len(lines) == 1 && strings.Contains(said, lines[0]) {
		return ""
	}
	return t.quote()
}
