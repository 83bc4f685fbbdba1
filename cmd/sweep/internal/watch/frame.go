package watch

import (
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/term"

	"rlsweep/results/words"
	"rlsweep/sweep"
)

// runningShown is where the table of running jobs is cut, off a terminal.
const runningShown = 40

// frame is what is shown at one moment.
type frame struct {
	*sweep.Status
	secondsLeft float64
	leaders     string
	last        bool
}

func (f frame) text(mostRunning int) string {
	var text strings.Builder
	status := *f.Status
	if !f.last { // the advice is for when all has ended
		status.Failures = nil
	}
	status.Print(&text)
	summary, _, _ := strings.Cut(text.String(), "\nNext:")
	if !f.last || f.Running+f.Queued > 0 {
		text.Reset()
		text.WriteString(summary)
	}
	if f.secondsLeft > 0 {
		fmt.Fprintln(&text, "ETA: about", words.Span(f.secondsLeft))
	}
	f.writeRunning(&text, mostRunning)
	if f.leaders != "" {
		fmt.Fprint(&text, "\n", f.leaders)
	}
	return text.String()
}

func (f frame) writeRunning(w io.Writer, most int) {
	if len(f.Progress) == 0 {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\njob\tlabel\tseed\tepisodes\tsteps\tdone\trecent return\tleft\thost")
	for _, job := range f.Progress[:min(most, len(f.Progress))] {
		share, recent, left := "-", "-", "-"
		if job.Share > 0 {
			share = fmt.Sprintf("%d%%", int(100*job.Share))
		}
		if job.RecentReturn != nil {
			recent = fmt.Sprintf("%.5g", *job.RecentReturn)
		}
		if job.SecondsLeft > 0 {
			left = words.Span(job.SecondsLeft)
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%s\t%s\t%s\t%s\n", job.JobID, job.Label, job.Seed, job.Episodes, job.Steps, share, recent, left, job.Host)
	}
	if more := len(f.Progress) - most; more > 0 {
		fmt.Fprintf(table, "and %d more, which status --json lists\n", more)
	}
	_ = table.Flush() // into memory
}

// screen redraws a terminal, and elsewhere adds each frame that differs from the one before.
type screen struct {
	out      io.Writer
	terminal int // its descriptor, or -1
	shown    string
}

func newScreen(out io.Writer) *screen {
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &screen{out: out, terminal: int(file.Fd())}
	}
	return &screen{out: out, terminal: -1}
}

func (s *screen) show(f frame) (err error) {
	const clearScreen, fewestRunning = "\x1b[H\x1b[J", 3
	text, before := f.text(runningShown), ""
	if _, height, err := term.GetSize(s.terminal); err == nil && (!f.last || s.shown != "") {
		spare := height - strings.Count(f.text(0), "\n") - 1
		text, before = f.text(max(spare, fewestRunning)), clearScreen
	} else if text == s.shown {
		return nil
	} else if s.shown != "" {
		before = "\n--- " + time.Now().Format(time.TimeOnly) + "\n"
	}
	s.shown = text
	_, err = io.WriteString(s.out, before+text)
	return err
}
