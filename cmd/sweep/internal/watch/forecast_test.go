package watch

import (
	"testing"
	"time"

	"rlsweep/sweep"
)

func TestTheForecastGoesByRunningJobsAndThenByFinishedOnes(t *testing.T) {
	var f forecast
	start, half := time.Unix(0, 0), sweep.JobProgress{Share: 0.5, SecondsLeft: 5}
	for _, c := range []struct {
		after  time.Duration
		status sweep.Status
		want   float64
	}{
		{0, sweep.Status{Jobs: 11, Queued: 11}, 0},
		{time.Hour, sweep.Status{Jobs: 11, Running: 2, Progress: []sweep.JobProgress{half, half}}, 50},
		{time.Hour + 40*time.Second, sweep.Status{Jobs: 11, Done: 4, Running: 2, Progress: []sweep.JobProgress{half, half}}, 60},
		{time.Hour + 90*time.Second, sweep.Status{Jobs: 11, Done: 10, Running: 1, Progress: []sweep.JobProgress{{Share: 0.5, SecondsLeft: 300}}}, 300},
	} {
		if got := f.secondsLeft(&c.status, start.Add(c.after)); got != c.want {
			t.Errorf("after %v: %v s, want %v", c.after, got, c.want)
		}
	}
}
