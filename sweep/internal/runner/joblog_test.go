package runner

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"rlsweep/results"
)

func TestALogKeepsTheStartOfTheFirstAttemptAndTheEndOfTheLast(t *testing.T) {
	folder := results.Open(t.TempDir(), "")
	newJobLog(folder, "job").Flush()
	if _, err := os.Stat(folder.Logs().Path("job")); err == nil {
		t.Error("a silent job has a log")
	}
	for attempt, lines := range []int{3, 70_000, 300_000, 2} {
		log := newJobLog(folder, "job")
		for i := range lines {
			if fmt.Fprintf(log, "attempt %d, line %d\n", attempt, i); i%40_000 == 0 {
				log.Flush()
			}
		}
		log.Flush()
	}
	data, err := os.ReadFile(folder.Logs().Path("job"))
	if err != nil || len(data) > logLimit {
		t.Fatalf("%d bytes, %v", len(data), err)
	}
	text := string(data)
	for _, want := range []string{"]\nattempt 0, line 0\n", "]\nattempt 1, line 0\n", logGap + "attempt 2, line", "attempt 2, line 299999\n[sweep: attempt", "attempt 3, line 1\n"} {
		if strings.Count(text, want) != 1 {
			t.Errorf("the log has %q %d times", want, strings.Count(text, want))
		}
	}
}
