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

// quote gives the whole lines, indented, as the end of a message.
func (t *tail) quote() string {
	end := bytes.TrimSpace(t.end)
	if _, whole, found := bytes.Cut(end, []byte("\n")); found && t.cut {
		end = whole
	}
	if len(end) == 0 {
		return ""
	}
	return "; its stderr ends:\n    " + strings.ReplaceAll(strings.ToValidUTF8(string(end), "?"), "\n", "\n    ")
}
