package results

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
)

func TestAJobIsDoneOnlyWithTheOutputsAskedOfIt(t *testing.T) {
	f, job := newFolder(t), testJob("a", 0, "")
	if stateOf(t, f, job, Outputs{}) != Pending || exists(f.dir) {
		t.Fatal("a missing folder must list as empty, and stay missing")
	}
	must(t, saveWith(f, job, allOutputs))
	for asked, want := range map[Outputs]State{
		{}:                                     Done,
		allOutputs:                             Done,
		{EvalEpisodes: 1, EvalEvery: 4}:        Done,
		{Checkpoint: true, CheckpointEvery: 4}: Done,
		{EvalEpisodes: 3}:                      Pending,
		{EvalEpisodes: 2, EvalEvery: 1}:        Pending,
		{Checkpoint: true, CheckpointEvery: 3}: Pending,
	} {
		if got := stateOf(t, f, job, asked); got != want {
			t.Errorf("asked for %+v: state %v, want %v", asked, got, want)
		}
	}
	must(t, errors.Join(os.Remove(f.Evals().Path(job.ID)), os.RemoveAll(f.Path(checkpointsDir))))
	for _, asked := range []Outputs{{EvalEpisodes: 2}, {Checkpoint: true}, {CheckpointEvery: 2}} {
		if stateOf(t, f, job, asked) != Pending {
			t.Errorf("deleted outputs still count as %+v", asked)
		}
	}
}

func TestFilesCountsWhatAJobMakes(t *testing.T) {
	for _, asked := range []Outputs{{}, {Checkpoint: true}, {EvalEpisodes: 1}, allOutputs} {
		f := newFolder(t)
		must(t, saveWith(f, testJob("a", 0, ""), asked))
		folders, _ := f.names(checkpointsDir)
		if made := len(contents(t, f)) + len(folders); made != asked.Files(4) {
			t.Errorf("%+v made %d, but Files says %d", asked, made, asked.Files(4))
		}
	}
}

func TestFailuresLastUntilTheJobSucceeds(t *testing.T) {
	f, job := newFolder(t), testJob("a", 0, "")
	check := func(want State, message string) {
		t.Helper()
		failure, err := f.Failures().Read(job.ID)
		if stateOf(t, f, job, Outputs{}) != want || err != nil || failure.Job != job || failure.Message != message || failure.Diverged != (want == Diverged) {
			t.Fatalf("want %v with %q; the record is %+v, %v", want, message, failure, err)
		}
	}
	must(t, f.Failures().Save(job, errors.New("panic")))
	check(Failed, "panic")
	must(t, f.Failures().SaveDiverged(job, errors.New("the loss is NaN"), resultOf(1, 2)))
	check(Diverged, "the loss is NaN")
	if partial, err := OpenJobFile(f.Path(divergedDir, job.ID+parquetExt)); err != nil || partial.Rows() != 2 || exists(f.Path(episodesDir)) {
		t.Fatalf("the partial rows must lie under state/ alone: %v", err)
	}
	must(t, saveWith(f, job, Outputs{}))
	if files := contents(t, f); len(files) != 1 || stateOf(t, f, job, Outputs{}) != Done {
		t.Errorf("%d files are left, want the episodes alone", len(files))
	}
}

func TestTheLatestPlanOfAConfigCounts(t *testing.T) {
	f := newFolder(t)
	first := Plan{Grid: "grid.yaml", Seeds: []int64{0}, Configs: []PlannedConfig{{ID: "a", Label: "old"}, {ID: "b"}}}
	second := Plan{Grid: "./grid.yaml", Seeds: []int64{0, 1}, Configs: []PlannedConfig{{ID: "a", Label: "new"}}}
	other := Plan{Grid: "other.yaml", Seeds: []int64{7}, Configs: []PlannedConfig{{ID: "c"}}}
	for _, plan := range []Plan{second, first, second, other, other} {
		must(t, f.Plans().Record(plan))
	}
	var got []string
	account, err := f.Plans().Account()
	must(t, err)
	for _, c := range account.Configs {
		got = append(got, fmt.Sprintf("%s %q %v dropped=%v", c.ID, c.Label, c.AllSeeds(), c.Dropped))
	}
	want := []string{`c "" [7] dropped=false`, `a "new" [0 1] dropped=false`, `b "" [0] dropped=true`}
	if files := len(contents(t, f)); !slices.Equal(got, want) || files != 3 {
		t.Errorf("planned %q in %d files, want %q in 3", got, files, want)
	}
}
