package slurm

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// Ending is how some of an array's tasks ended badly.
type Ending struct {
	Cause string // in words, with the remedy if there is one
	Log   string // of one of those tasks
}

// Endings returns each way in which an array's tasks ended badly, if Slurm still
// shows an array of that id that is ours. It forgets them after some minutes.
func Endings(ctx context.Context, array string, ours func(Task) bool) (endings []Ending, shown bool) {
	answer, _ := ask(ctx, "scontrol", "show", "job", array) // which fails for an id that it has forgotten
	seen := map[string]bool{}
	for text := range strings.SplitSeq(answer, "\n\n") {
		fields := parseRecord(text)
		task := fields.task()
		task.Array = cmp.Or(task.Array, fields["JobId"])
		if !ours(task) {
			continue
		}
		shown = true
		if cause := fields.cause(); cause != "" && !seen[cause] {
			seen[cause] = true
			endings = append(endings, Ending{cause, cmp.Or(fields["StdErr"], fields["StdOut"])})
		}
	}
	return endings, shown
}

func (r record) cause() string {
	state := r["JobState"]
	if state == "" || state == "COMPLETED" {
		return ""
	}
	advice := map[string]string{
		"TIMEOUT":       "ask for more --time",
		"OUT_OF_MEMORY": "ask for more --mem, or run fewer jobs at once with -j",
		"CANCELLED":     "by you, an administrator or a dependency that failed",
		"DEADLINE":      "the --deadline left too little time",
	}[state]
	if r["Reason"] == "JobLaunchFailure" || r["ExitCode"] == "0:53" {
		advice = "Slurm could not start the script, most often as it could not open the log " + r["StdOut"] + "; the nodes must be able to write there"
	}
	if r["Reason"] != "" && r["Reason"] != "None" {
		state += ", " + r["Reason"]
	}
	return strings.TrimSuffix(fmt.Sprintf("%s (exit code %s): %s", state, r["ExitCode"], advice), ": ")
}
