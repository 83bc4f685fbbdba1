package rank_test

import (
	"errors"
	"rlsweep/results"
	"rlsweep/results/rank"
	. "rlsweep/results/resultstest"
	"testing"
)

func TestJobsAreFoundByJobConfigOrRank(t *testing.T) {
	f := NewFolder(t)
	for _, c := range []struct {
		config string
		seed   int64
		score  float64
	}{{"ab", 0, 1}, {"ab", 1, 9}, {"ac", 0, 6}, {"ac", 1, 7}} {
		job := LanderJob(c.config, c.seed, "")
		job.ID = "j" + job.ID
		Must(t, f.Save(job, results.Outputs{Checkpoint: true}, ResultOf(c.score)))
	}
	for wanted, want := range map[string]string{
		"jab-0": "jab-0", "run/episodes/jab-0.parquet": "jab-0", "AB": "jab-1", "best": "jac-1", "a": "", "jab": "", "x": "", "../..": "",
	} {
		id, _, err := rank.FindCheckpoints(t.Context(), f, wanted)
		if id != want || errors.Is(err, results.ErrRequest) != (want == "") {
			t.Errorf("%q gives job %q, %v; want %q", wanted, id, err, want)
		}
	}
}
