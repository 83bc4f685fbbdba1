package order

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"rlsweep/sweep/internal/plan"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTaskReadsItsOwnShare(t *testing.T) {
	p := &plan.Plan{Seeds: []int64{1, 1 << 62, 3}, Configs: []plan.Config{{ID: "c", Params: `{"reg":1e-09}`}}}
	jobs := p.Jobs()
	o := At(t.TempDir(), time.Now(), "a")
	must(t, o.ShareOut(t.Context(), func() (Shares, error) { return Shares{5: {"dir", jobs[:2]}, 10: {"dir", jobs[2:]}}, nil }))

	got, err := o.Share(5)
	if err != nil || !reflect.DeepEqual(got, Share{"dir", jobs[:2]}) {
		t.Errorf("task 5 has %v, %v", got, err)
	}
	ids, err := o.JobIDs([]int{7, 10})
	if err != nil || !slices.Equal(ids, []string{jobs[2].ID}) {
		t.Errorf("tasks 7 and 10 have %v, %v", ids, err)
	}
}

func TestTasksThatStartTogetherAgree(t *testing.T) {
	for name, c := range map[string]struct {
		dividing  time.Duration
		divisions int32
	}{"one divides": {time.Second, 1}, "all tire of waiting": {2 * patience, 4}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				o := At(t.TempDir(), time.Now(), "a")
				var divisions atomic.Int32
				var tasks sync.WaitGroup
				seen := make([][]string, 4)
				for i := range seen {
					tasks.Go(func() {
						err := o.ShareOut(t.Context(), func() (Shares, error) {
							divisions.Add(1)
							time.Sleep(c.dividing)
							return Shares{0: {Jobs: []plan.Job{{ID: string(rune('a' + i))}}}}, nil
						})
						var readErr error
						if seen[i], readErr = o.JobIDs([]int{0}); errors.Join(err, readErr) != nil {
							t.Error(err, readErr)
						}
					})
				}
				tasks.Wait()
				if len(slices.CompactFunc(seen, slices.Equal)) != 1 || divisions.Load() != c.divisions {
					t.Errorf("%d divisions gave %v", divisions.Load(), seen)
				}
			})
		})
	}
}

func TestReusedIDBelongsToTheLaterOrder(t *testing.T) {
	dir := t.TempDir()
	later := At(dir, time.Unix(2e9, 0), "a")
	must(t, later.SaveID("7"))
	must(t, At(dir, time.Unix(1e9, 0), "b").SaveID("7"))
	must(t, os.MkdirAll(At(dir, time.Unix(3e9, 0), "unsubmitted").Dir, 0o777))
	if got, err := Submitted(dir); err != nil || len(got) != 1 || got["7"] != later || later.RunDir() != dir {
		t.Errorf("got %v, %v", got, err)
	}
}
