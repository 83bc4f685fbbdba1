package child

import (
	"bytes"
	"io"
	"strings"
)

// splitChatty also ends a line where a progress bar is redrawn, and gives a long
// one in pieces unless it looks like JSON.
func splitChatty(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 {
		return i + 1, data[:i], nil
	} else if atEOF && len(data) > 0 || len(data) >= MaxLine && data[0] != '{' {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// ReadOn is ReadLine with no fresh start for the timeout, for after a line that was of no use.
func (p *Process) ReadOn() ([]byte, error) {
	p.readsOn = true
	return p.read()
}

// Renew starts the timeout again. Any goroutine may call it.
func (p *Process) Renew() { p.renewed.Store(true) }

// Chatter sends a line of stdout where stderr goes.
func (p *Process) Chatter(line []byte) {
	_, _ = io.MultiWriter(&p.chatter, familyOf(p.ctx).Log).Write(append(bytes.Clone(line), '\n')) // neither fails
}

// lastWords is the end of a message about a program that has ended.
func (p *Process) lastWords() string {
	stderr, stdout := p.stderr.quote("stderr"), p.chatter.quote("stdout")
	if stderr != "" && stdout != "" {
		return stderr + "\n" + strings.TrimPrefix(stdout, "; ")
	}
	return stderr + stdout
}
