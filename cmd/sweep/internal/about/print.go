package about

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"rlsweep/results/rank"
	"rlsweep/results/words"
)

const valuesShown = 8

// Print writes the summary for a person.
func (s *Summary) Print(w io.Writer) error {
	const minute = "2006-01-02 15:04"
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name string, t Tally) {
		if len(t) > 0 {
			fmt.Fprintf(table, "%s\t%s\n", name, t.text(s.Jobs))
		}
	}
	fmt.Fprintf(table, "%s: %s\n", s.Dir, words.Counted(s.Jobs, "finished job"))
	row("sweep", s.Versions)
	row("sweep's commit", s.Commits)
	row("Your commit", s.UserCommits)
	row("Agents", s.Agents)
	row("Environments", s.Envs)
	for _, name := range slices.Sorted(maps.Keys(s.Software)) {
		row(name, s.Software[name])
	}
	row("Hosts", s.Hosts)
	row("Processors", s.Processors)
	if !s.Began.IsZero() {
		fmt.Fprintf(table, "Dates\t%s to %s UTC\n", s.Began.Format(minute), s.Ended.Format(minute))
		fmt.Fprintf(table, "CPU time\t%s\n", words.Span(s.CPUSeconds))
	}
	for _, same := range s.SameCode {
		var paths []string
		for _, edit := range same.Edits {
			paths = append(paths, edit.Path)
		}
		fmt.Fprintf(table, "--code same\t%s, on %s UTC\n", rank.Printable(words.Listed(slices.Compact(paths), valuesShown)), same.Time.Format(minute))
	}
	for _, note := range []struct {
		jobs int
		text string
	}{
		{s.Resumed, "went on from an earlier attempt or a shorter run"},
		{s.Unrecorded, "recorded no more than the version, and so add no host, date or CPU time"},
		{s.Unreadable, "cannot be read; sweep status --verify gives the remedy"},
	} {
		if note.jobs > 0 {
			fmt.Fprintf(table, "%s %s\n", words.Counted(note.jobs, "job"), note.text)
		}
	}
	return table.Flush()
}

// text lists the commonest values first, with their jobs unless those are all.
func (t Tally) text(all int) string {
	values := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], strings.Compare(a, b)) })
	var parts []string
	for _, value := range values[:min(len(values), valuesShown)] {
		if t[value] < all {
			value += " (" + words.Counted(t[value], "job") + ")"
		}
		parts = append(parts, value)
	}
	if more := len(values) - valuesShown; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more, which --json lists", more))
	}
	return strings.Join(parts, "; ")
}
