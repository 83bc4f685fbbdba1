package child

import (
	"strings"
)

// A message quotes no more of a program's output than this; its log has the rest.
const tailBytes, tailLines = 2048, 10

// tail keeps the last lines that are written to it, and what they say of a failure.
type tail struct {
	end []byte
	cut bool

	follows lineWriter
	cause   traceback
	crash   crash
}

func (t *tail) Write(data []byte) (int, error) {
	t.follows.to = wholeLines{t}
	return t.follows.Write(data)
}

type wholeLines struct{ *tail }

// Write passes over the dump of a crash, which would push out the program's last words.
func (t wholeLines) Write(data []byte) (int, error) {
	line := strings.ToValidUTF8(strings.TrimRight(string(data), "\n"), "?")
	if t.crash.takes(line) {
		return len(data), nil
	}
	t.cause.follow(line)
	t.end = append(t.end, data...)
	if extra := len(t.end) - tailBytes; extra > 0 {
		t.end, t.cut = append(t.end[:0], t.end[extra:]...), true
	}
	return len(data), nil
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
