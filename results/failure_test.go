package results

import (
	"errors"
	"testing"
	"time"
)

func TestAFailureBelongsToItsArrayWhateverTheClocksSay(t *testing.T) {
	f, job := newFolder(t), testJob("a", 0, "")
	earlier, later := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	for _, c := range []struct {
		by   string
		made time.Time
		want bool
	}{{"7", later, true}, {"6", earlier, false}, {"", earlier, true}, {"", later, false}} {
		t.Setenv("SLURM_ARRAY_JOB_ID", c.by)
		must(t, f.Failures().Save(job, errors.New("panic")))
		if failure, err := f.Failures().Read(job.ID); err != nil || failure.Since("7", c.made) != c.want {
			t.Errorf("%+v: the record is %+v, %v", c, failure, err)
		}
	}
}
