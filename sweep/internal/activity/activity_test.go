package activity

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"rlsweep/results"
)

func jobsIn(dir string, runningTasks ...string) []string {
	var jobs []string
	for _, report := range Read(dir, runningTasks...) {
		jobs = append(jobs, report.Jobs...)
	}
	return jobs
}

func TestReportFollowsTheJobsUnderWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		expect := func(want ...string) {
			t.Helper()
			time.Sleep(tick)
			synctest.Wait()
			if got := jobsIn(dir); !slices.Equal(got, want) {
				t.Errorf("under way: %q, want %q", got, want)
			}
		}
		r := Start(dir)
		r.Begin("a", func() Progress { return Progress{JobID: "a"} })
		r.Begin("b", func() Progress { return Progress{JobID: "b"} })
		expect("a", "b")
		r.End("a")
		expect("b")
		r.Close()
		expect()
	})
}

func TestDeadRunsDoNotCount(t *testing.T) {
	host, err := os.Hostname()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.MkdirAll(results.Open(dir, "").Path(results.RunningDir), 0o777); err != nil {
		t.Fatal(err)
	}
	for _, run := range []struct {
		job, host string
		age       time.Duration
	}{
		{"killed-here", host, 0},
		{"silent-elsewhere", host + "-2", lifetime + time.Second},
		{"alive-elsewhere", host + "-2", heartbeat},
	} {
		path := filepath.Join(results.Open(dir, "").Path(results.RunningDir), run.job+".json")
		text := fmt.Appendf(nil, `{"host":%q,"pid":%d,"jobs":[%q]}`, run.host, math.MaxInt32, run.job)
		if err := os.WriteFile(path, text, 0o666); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-run.age)); err != nil {
			t.Fatal(err)
		}
	}
	if got := jobsIn(dir); !slices.Equal(got, []string{"alive-elsewhere"}) {
		t.Errorf("under way: %q", got)
	}
}

// leave writes another run's report, which the filesystem takes for so old.
func leave(t *testing.T, dir string, age time.Duration, report Report) {
	t.Helper()
	path := filepath.Join(results.Open(dir, "").Path(results.RunningDir), report.Jobs[0]+".json")
	text, err := json.Marshal(report)
	err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text, 0o666))
	if err := errors.Join(err, os.Chtimes(path, time.Time{}, results.Open(dir, "").Now().Add(-age))); err != nil {
		t.Fatal(err)
	}
}

// Within a bubble, this host's clock is decades behind the filesystem's, and then as far ahead.
func TestClocksThatDisagreeChangeNothing(t *testing.T) {
	const century = 100 * 365 * 24 * time.Hour
	host, _ := os.Hostname()
	for _, ahead := range []time.Duration{0, century} {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(ahead)
			dir, now, long := t.TempDir(), time.Now(), 2*lifetime
			leave(t, dir, 0, Report{Host: "far", Jobs: []string{"alive-elsewhere"}, Time: now.Add(-long)})
			leave(t, dir, long, Report{Host: "far", Jobs: []string{"silent-elsewhere"}, Time: now})
			leave(t, dir, long, Report{Host: host, PID: os.Getpid(), Jobs: []string{"alive-here"}, Time: now})
			leave(t, dir, 0, Report{Host: host, PID: os.Getpid(), Jobs: []string{"silent-here"}, Time: now.Add(-long)})
			leave(t, dir, long, Report{Host: "slow", Task: "7_0", Restarts: 1, Jobs: []string{"alive-in-task"}, Time: now.Add(-long)})
			leave(t, dir, 0, Report{Host: "fast", Task: "7_0", Jobs: []string{"before-requeue"}, Time: now.Add(long)})
			got := jobsIn(dir, "7_0")
			if slices.Sort(got); !slices.Equal(got, []string{"alive-elsewhere", "alive-here", "alive-in-task"}) {
				t.Errorf("under way: %q", got)
			}
		})
	}
}
