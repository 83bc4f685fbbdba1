package cluster

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rlsweep/slurm"
	"rlsweep/sweep/internal/order"
)

// WhyEnded tells, as far as Slurm and the logs can, what went wrong with the
// latest submission, once it has ended. It says nothing of one that ended well.
func (q Queue) WhyEnded(ctx context.Context) (causes []string) {
	if len(q.Tasks) > 0 {
		return nil
	}
	for _, o := range q.lastArrays() {
		if endings, shown := slurm.Endings(ctx, o.ID, o.Owns); shown {
			for _, ending := range endings {
				causes = append(causes, fmt.Sprintf("Array %s had tasks end as %s%s", o.ID, ending.Cause, lastWords(ending.Log)))
			}
		} else if !o.Adopted() { // which logs where the user chose
			causes = causeInLogs(o)
		}
		if causes != nil {
			break // the later stages only follow from it
		}
	}
	return causes
}

func causeInLogs(o order.Placed) []string {
	dir := order.LogDir(o.RunDir())
	logs, _ := os.ReadDir(dir) // a missing folder has none
	logs = slices.DeleteFunc(logs, func(log os.DirEntry) bool { return !strings.HasPrefix(log.Name(), o.ID+"_") })
	if len(logs) == 0 {
		return []string{fmt.Sprintf("Array %s is not in this cluster's queue and has no log in %s. Unless it logs elsewhere, or waits on another cluster, "+
			"it was cancelled before it began, or its nodes cannot write to this folder", o.ID, dir)}
	}
	for _, log := range logs {
		if words := lastWords(filepath.Join(dir, log.Name())); !didItsShare.MatchString(words) {
			return []string{fmt.Sprintf("Array %s is not in this cluster's queue, and had a task stop short%s", o.ID, words)}
		}
	}
	return nil
}

var didItsShare = regexp.MustCompile(`, and leaves 0\b|, 0 to run\.`)

// lastWords quotes the end of a log, if it has any.
func lastWords(path string) string {
	const mostBytes, mostLines = 2000, 5
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	_, _ = file.Seek(-mostBytes, io.SeekEnd) // a shorter file is read from its start
	tail, _ := io.ReadAll(io.LimitReader(file, mostBytes))
	text := strings.TrimSpace(string(tail))
	if text == "" {
		return ""
	}
	lines := strings.Split(text, "\n")
	return fmt.Sprintf("\n  %s ends:\n    %s", path, strings.Join(lines[max(len(lines)-mostLines, 0):], "\n    "))
}

// lastArrays returns the arrays of the latest submission: one, or one for each stage.
func (q Queue) lastArrays() []order.Placed {
	settings := map[order.Placed]order.Settings{}
	for _, o := range q.orders {
		settings[o], _ = o.Settings() // a damaged order sorts first
	}
	arrays := slices.SortedFunc(slices.Values(q.orders), func(a, b order.Placed) int { return settings[a].Made.Compare(settings[b].Made) })
	first := max(len(arrays)-1, 0)
	for first > 0 && settings[arrays[first-1]].Stage < settings[arrays[first]].Stage {
		first--
	}
	return arrays[first:]
}
