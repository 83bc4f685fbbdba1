package sweep

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"rlsweep/results/words"
)

const (
	failuresShown = 20
	// A reason may hold a stack trace or a child's stderr, so most get one line.
	reasonsInFull = 3
)

// Print writes the status for a person, ending with what to do next.
func (s *Status) Print(w io.Writer) {
	fmt.Fprintln(w, s.counts())
	for _, array := range s.Arrays {
		fmt.Fprintln(w, array.describe())
	}
	for _, note := range s.Notes {
		fmt.Fprintln(w, note)
	}
	s.printFailures(w)
	s.printFaults(w)

	switch again := cmp.Or(s.again, "run or submit the grid again"); {
	case slices.ContainsFunc(s.Failures, func(job FailedJob) bool { return job.Diverged }):
		fmt.Fprintf(w, "\nNext: %s\nJobs that diverged would do so again, and run only with --retry-failed.\n", again)
	case s.spared > 0 && s.Pending+s.Failed == s.spared:
		fmt.Fprintln(w, "\nThe sweep has gone on without these jobs, which run again only with --retry-failed.")
	case s.Pending+s.Failed > 0:
		fmt.Fprintf(w, "\nNext: %s\n", again)
	}
}

func (s *Status) counts() string {
	return fmt.Sprintf("%s: %s: %d done, %d failed, %d running, %d queued, %d pending",
		s.Dir, words.Counted(s.Jobs, "job"), s.Done, s.Failed, s.Running, s.Queued, s.Pending)
}

func (a ArrayStatus) describe() string {
	line := fmt.Sprintf("Array %s: %s running, %d waiting", a.ID, words.Counted(a.Running, "task"), a.Waiting)
	if a.Reason != "" {
		line += " (" + a.Reason + ")"
	}
	return line
}

func (s *Status) printFailures(w io.Writer) {
	if len(s.Failures) > 0 {
		fmt.Fprintln(w, "\nFailed:")
	}
	for i, job := range s.Failures[:min(len(s.Failures), failuresShown)] {
		reason := strings.TrimSpace(job.Reason)
		if i >= reasonsInFull {
			reason, _, _ = strings.Cut(reason, "\n")
		}
		fmt.Fprintf(w, "  %s (%s, seed %d): %s\n", job.JobID, job.Label, job.Seed, strings.ReplaceAll(reason, "\n", "\n      "))
	}
	if more := len(s.Failures) - failuresShown; more > 0 {
		fmt.Fprintf(w, "  and %d more, which --json lists\n", more)
	}
}

func (s *Status) printFaults(w io.Writer) {
	if s.Faults == nil {
		return
	}
	if len(s.Faults) == 0 {
		fmt.Fprintln(w, "Every file is sound.")
	}
	for _, fault := range s.Faults {
		fmt.Fprintf(w, "\n%s: %s\n  Remedy: %s\n", fault.Path, fault.Problem, fault.Remedy)
	}
}
