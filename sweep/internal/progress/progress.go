// Package progress shows how far a run has come: as a bar on a terminal, and as
// plain lines elsewhere, a few seconds apart. The ETA stretches the time so far
// by the share of the work that is left.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"rlsweep/results/words"
)

// linePeriod keeps the log of a long run short.
const linePeriod = 5 * time.Second

// Bar counts jobs. It is safe for concurrent use.
type Bar struct {
	w        io.Writer
	terminal *mpb.Progress // nil if w is not one
	bar      *mpb.Bar
	began    time.Time

	mu          sync.Mutex
	done, total int
	end         time.Time // expected; zero while unknown
	printed     time.Time
}

// Start shows a bar for total jobs on w, until Stop.
func Start(w io.Writer, total int) *Bar {
	b := &Bar{w: w, total: total, began: time.Now(), printed: time.Now()}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		b.terminal = mpb.New(mpb.WithOutput(w), mpb.WithWidth(40))
		b.w = b.terminal
		// With no total of its own, the bar stays until Stop.
		b.bar = b.terminal.AddBar(0, mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return b.text() })))
		b.bar.SetTotal(int64(total), false)
	}
	return b
}

// Set says how many jobs have ended, taking all to be equally long.
func (b *Bar) Set(done int) { b.SetWeighted(done, float64(done)/float64(b.total)) }

// SetWeighted also says what share of the work those jobs were.
func (b *Bar) SetWeighted(done int, share float64) {
	now := time.Now()
	b.mu.Lock()
	changed := done != b.done
	if changed && share > 0 {
		b.end = b.began.Add(time.Duration(float64(now.Sub(b.began)) / share))
	}
	b.done = done
	due := changed && (done == b.total || now.Sub(b.printed) >= linePeriod)
	if due {
		b.printed = now
	}
	b.mu.Unlock()

	if b.terminal != nil {
		b.bar.SetCurrent(int64(done))
	} else if due {
		b.Printf("%s\n", b.text())
	}
}

func (b *Bar) text() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	text := fmt.Sprintf("%d/%d jobs in %s", b.done, b.total, words.Span(time.Since(b.began).Seconds()))
	if b.done < b.total && !b.end.IsZero() {
		text += ", ETA " + words.Span(max(1, time.Until(b.end).Seconds()))
	}
	return text
}

// Printf writes above the bar.
func (b *Bar) Printf(format string, args ...any) { fmt.Fprintf(b.w, format, args...) }

// Stop leaves the bar as it stands.
func (b *Bar) Stop() {
	if b.terminal != nil {
		b.bar.Abort(false)
		b.terminal.Wait()
	}
}
