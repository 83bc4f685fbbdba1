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
	headed  bool
	timer   *time.Timer // nil until the first write
}

// newJobLog starts an attempt's part of a job's log, until Flush.
func newJobLog(folder *results.Folder, jobID string) *jobLog {
	return &jobLog{folder: folder, jobID: jobID, began: time.Now()}
}

// Announce begins the attempt's part of the log with the command line of its program.
func (l *jobLog) Announce(line string) { l.add(" "+line, nil) }

// Write never fails.
func (l *jobLog) Write(text []byte) (int, error) {
	l.add("", text)
	return len(text), nil
}

func (l *jobLog) add(commandLine string, text []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer == nil {
		l.timer = time.AfterFunc(flushDelay, l.Flush)
	} else if len(l.pending) == 0 {
		l.timer.Reset(flushDelay)
	}
	if !l.headed || commandLine != "" {
		host, _ := os.Hostname()
		l.headed, l.pending = true, fmt.Appendf(l.pending, "[sweep: attempt on %s at %s]%s\n", host, l.began.UTC().Format(time.RFC3339), commandLine)
	}
	l.pending = shorten(append(l.pending, text...))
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
