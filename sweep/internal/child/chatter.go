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

// Chatter sends the line of stdout that was read last where stderr goes.
func (p *Process) Chatter() {
	line := append(bytes.Clone(p.lines.Bytes()), '\n')
	_, _ = io.MultiWriter(&p.chatter, familyOf(p.ctx).Log, p.printed.to).Write(line) // none fails
}

// lineWriter hands on whole lines, and also ends one where a progress bar is redrawn.
type lineWriter struct {
	to      io.Writer
	pending []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for _, c := range data {
		if c == '\n' || c == '\r' || len(w.pending) == MaxLine {
			w.flush()
		} else {
			w.pending = append(w.pending, c)
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	if len(w.pending) > 0 && w.to != nil {
		_, _ = w.to.Write(append(w.pending, '\n')) // the program matters more
	}
	w.pending = w.pending[:0]
}

// lastWords is the end of a message about a program that has ended. Its first line has the
// cause and the remedy, since long lists of failures show one line of each.
func (p *Process) lastWords(said string) string {
	headline := p.stderr.headline("stderr")
	switch cause, place := p.stderr.cause.exception, p.stderr.crash.place(); {
	case place != "" && (p.ending.Signal != 0 || cause == ""):
		headline = ", as compiled code crashed under " + place + remedy(string(p.stderr.end))
	case p.ending.Signal != 0 && likelyCauses[p.ending.Signal] != "":
		headline = ", " + likelyCauses[p.ending.Signal] + remedy(string(p.stderr.end))
	case cause != "" && strings.Contains(said, cause):
		headline = remedy(cause)
	case cause != "" && p.ending.Problem != "":
		headline = ": " + cause + remedy(cause)
	case headline == "":
		headline = p.chatter.headline("stdout")
	default:
		headline += remedy(headline)
	}
	if stdout := p.chatter.quote(); stdout != "" && len(p.stderr.end) > 0 {
		return headline + p.stderr.quoteUnless(headline) + "\nits stdout ends:" + stdout
	}
	return headline + p.stderr.quoteUnless(headline) + p.chatter.quoteUnless(headline)
}
