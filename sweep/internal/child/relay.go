package child

import (
	"bytes"
	"io"
	"sync"
	"time"
)

const (
	// markWait allows for a launcher that holds stderr back, so that the mark never comes.
	markWait = 200 * time.Millisecond
	// openingBytes is the most that is kept of what a program prints as it starts.
	openingBytes = 1 << 16
)

// relay passes a [Reusable]'s stderr to the log of one job after another. Each of them
// also gets what the program printed as it started, as if it had started for that job.
type relay struct {
	mu      sync.Mutex
	log     io.Writer
	tail    *tail // the keeper's, for messages
	opening []byte
	started bool
	marks   chan bool
}

func newRelay(log io.Writer) *relay { return &relay{log: log, marks: make(chan bool, 1)} }

// behind makes the relay the writer of a keeper's tail.
func (r *relay) behind(t *tail) io.Writer {
	r.tail = t
	return r
}

func (r *relay) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	text := bytes.ReplaceAll(data, []byte{0}, nil)
	if len(text) > 0 {
		_, _ = io.MultiWriter(r.tail, r.log).Write(text) // neither fails
	}
	if !r.started && len(r.opening) < openingBytes {
		r.opening = append(r.opening, text...)
	}
	if len(text) < len(data) {
		select {
		case r.marks <- true:
		default:
		}
	}
	return len(data), nil
}

// awaitMark waits until all that the program has printed has come through.
func (r *relay) awaitMark() {
	receives(r.marks, markWait)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.started = true
}

// direct sends what follows to another log, and forgets the end of what went before.
func (r *relay) direct(log io.Writer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.log, *r.tail = log, tail{}
	if len(r.opening) > 0 {
		_, _ = log.Write(r.opening) // a job's log never fails
	}
}
