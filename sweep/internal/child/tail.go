package child

import (
	"bytes"
	"strings"
)

const tailBytes = 2048

// tail keeps the end of what is written to it.
type tail struct {
	end []byte
	cut bool
}

func (t *tail) Write(data []byte) (int, error) {
	t.end = append(t.end, data...)
	if extra := len(t.end) - tailBytes; extra > 0 {
		t.end, t.cut = append(t.end[:0], t.end[extra:]...), true
	}
	return len(data), nil
}

// quote gives the whole lines, indented, as the end of a message. The last also
// comes first, since long lists of failures show one line of each.
func (t *tail) quote(stream string) string {
	end := bytes.TrimSpace(t.end)
	if _, whole, found := bytes.Cut(end, []byte("\n")); found && t.cut {
		end = whole
	}
	if len(end) == 0 {
		return ""
	}
	text := strings.ToValidUTF8(string(end), "?")
	last := text[1+strings.LastIndexAny(text, "\r\n"):]
	if !strings.Contains(text, "\n") {
		return "; its " + stream + " ends: " + last
	}
	return "; its " + stream + " ends: " + last + "\n    " + strings.ReplaceAll(text, "\n", "\n    ")
}
