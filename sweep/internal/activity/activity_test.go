package activity

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func jobsIn(dir string) []string {
	var jobs []string
	for _, report := range Read(dir) {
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
		r.Begin("a")
		r.Begin("b")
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
	if err := os.MkdirAll(folder(dir), 0o777); err != nil {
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
		path := filepath.Join(folder(dir), run.job+".json")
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
