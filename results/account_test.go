package results

import (
	"fmt"
	"os"
	"slices"
	"testing"
)

func TestTheAccountHoldsEachJobOnce(t *testing.T) {
	f := newFolder(t)
	must(t, f.Plans().Record(Plan{Grid: "x/grid.yaml", Seeds: []int64{0, 1}, Configs: []PlannedConfig{{ID: "a"}, {ID: "b"}}}))
	must(t, f.Plans().Record(Plan{Grid: "y/grid.yaml", Seeds: []int64{5}, Configs: []PlannedConfig{{ID: "c"}}}))
	must(t, f.Plans().Record(Plan{Grid: "x/grid.yaml", Seeds: []int64{1, 2}, Configs: []PlannedConfig{{ID: "a"}, {ID: "d", Seeds: []int64{9}}}}))
	must(t, os.WriteFile(f.Path(plannedDir, "000009-0"+planExt), nil, 0o666))
	account, err := f.Plans().Account()
	must(t, err)
	listing := &Listing{jobs: map[string]Traces{JobID("a", 1): HasEpisodes, "z7": HasEpisodes}}
	var got []string
	for job := range account.Jobs(listing) {
		if job.Config != nil && job.ID == JobID(job.Config.ID, job.Seed) {
			job.ID = fmt.Sprint(job.Config.ID, job.Seed)
		}
		switch {
		case job.Config == nil:
			job.ID += " unplanned"
		case job.Config.Dropped:
			job.ID += " dropped"
		case job.Earlier:
			job.ID += " earlier"
		}
		got = append(got, job.ID)
	}
	want := []string{"a1", "a2", "d9", "c5", "a0 earlier", "b0 dropped", "b1 dropped", "z7 unplanned"}
	if !slices.Equal(got, want) || len(account.Damaged) != 1 {
		t.Errorf("jobs = %q, want %q; damaged: %v", got, want, account.Damaged)
	}
}
