package runner

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"rlsweep/results"
)

const (
	// logLimit is the most bytes in a log. One that would pass it keeps its start and its end.
	logLimit = 1 << 20
	logKept  = logLimit / 4 // of each
	logGap   = "\n[sweep: the middle of this log is left out]\n"

	// A chatty program must not keep a shared filesystem busy.
	flushDelay = time.Second
)

// jobLog adds what one attempt's programs print to the job's log, whose size is bounded.
// A failure to write is not an error: the job matters more. It is safe for concurrent use.
type jobLog struct {
	folder *results.Folder
	jobID  string
	began  time.Time

	mu      sync.Mutex
	pending []byte
	timer   *time.Timer // nil until the first write
}

// newJobLog starts an attempt's part of a job's log, until Flush.
func newJobLog(folder *results.Folder, jobID string) *jobLog {
	return &jobLog{folder: folder, jobID: jobID, began: time.Now()}
}

// Write never fails.
func (l *jobLog) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer == nil {
		host, _ := os.Hostname()
		l.pending = fmt.Appendf(nil, "[sweep: attempt on %s at %s]\n", host, l.began.UTC().Format(time.RFC3339))
		l.timer = time.AfterFunc(flushDelay, l.Flush)
	} else if len(l.pending) == 0 {
		l.timer.Reset(flushDelay)
	}
	l.pending = shorten(append(l.pending, text...))
	return len(text), nil
}

// Flush writes what has been printed so far.
func (l *jobLog) Flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.pending) == 0 {
		return
	}
	path := l.folder.Logs().Path(l.jobID)
	if info, err := os.Stat(path); err != nil || info.Size()+int64(len(l.pending)) <= logLimit {
		_ = l.folder.Logs().Append(l.jobID, l.pending)
	} else if earlier, err := os.ReadFile(path); err == nil {
		_ = l.folder.Logs().Replace(l.jobID, shorten(append(earlier, l.pending...)))
	}
	l.pending = l.pending[:0]
}

// shorten cuts the middle out of a text that is over the limit, at the ends of lines if it has them.
func shorten(text []byte) []byte {
	if len(text) <= logLimit {
		return text
	}
	start, _, _ := bytes.Cut(text[:logKept], []byte(logGap))
	if i := bytes.LastIndexByte(start, '\n'); len(start) == logKept && i > logKept/2 {
		start = start[:i]
	}
	end := text[len(text)-logKept:]
	if i := bytes.IndexByte(end, '\n'); i < logKept/2 {
		end = end[i+1:]
	}
	return slices.Concat(start, []byte(logGap), end)
}
