package results

import (
	"errors"
	"maps"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"rlsweep/results/internal/disktest"
	"rlsweep/results/internal/table"
	"rlsweep/rl"
)

func TestRowsReadBackAsSaved(t *testing.T) {
	f, job := newFolder(t), testJob("a", 7, `"reg":1e-9,"gamma":1.0,"capacity":10000`)
	result := resultOf(-100, 200, 250)
	result.Episodes[0].EnvSeed = -1
	result.Episodes[1].Stats = map[string]float64{"loss": 0.5, "model_size": 300, "kl": 0.25, "entropy": math.NaN(), "ratio": math.Inf(1)}
	must(t, f.Save(job, Outputs{}, result))

	file, err := OpenJobFile(f.Episodes().Path(job.ID))
	must(t, err)
	if got := file.Job(); got != job {
		t.Errorf("job = %+v, want %+v", got, job)
	}
	all, none, second := []bool{true, true, true}, []bool{false, false, false}, []bool{false, true, false}
	for name, want := range map[string]table.Column{
		"episode":           {Ints: []int64{0, 1, 2}},
		"env_seed":          {Ints: []int64{0, 101, 102}, Valid: []bool{false, true, true}},
		"reg":               {Floats: []float64{1e-9, 1e-9, 1e-9}, Valid: all},
		"capacity":          {Ints: []int64{10000, 10000, 10000}, Valid: all},
		"max_nystrom":       {Ints: []int64{0, 0, 0}, Valid: none},
		"cumulative_return": {Floats: []float64{-100, 100, 350}},
		"total_steps":       {Ints: []int64{10, 20, 30}},
		"success":           {Bools: []bool{false, true, true}, Valid: all},
		"loss":              {Floats: []float64{0, 0.5, 0}, Valid: second},
		"model_size":        {Ints: []int64{0, 300, 0}, Valid: second},
		"entropy":           {Floats: []float64{0, 0, 0}, Valid: none},
		"metrics":           {Texts: []string{"", `{"kl":0.25}`, ""}, Valid: second},
	} {
		if got := file.Column(name); !reflect.DeepEqual(got, want) {
			t.Errorf("%s = %+v, want %+v", name, got, want)
		}
	}
	must(t, file.err)
}

func TestCheckpointsReadBackAsSaved(t *testing.T) {
	f, job := newFolder(t), testJob("a", 0, `"note":"λ \"quoted\" 🚀"`)
	must(t, saveWith(f, job, allOutputs))
	for _, after := range []int{2, 4, LastCheckpoint} {
		got, arrays, err := readCheckpoint(f.Checkpoints().Path(job.ID, after))
		if err != nil || got != job || !reflect.DeepEqual(arrays, testArrays) {
			t.Errorf("checkpoint %d = %+v, %+v, %v", after, got, arrays, err)
		}
	}
}

func TestNumbersThatAreNotFiniteAreRefused(t *testing.T) {
	badArray := resultOf(1)
	badArray.Parameters = []rl.Array{{Name: "w", Shape: []int{1}, Values: []float64{math.NaN()}}}
	for _, result := range []rl.Result{resultOf(1, math.NaN()), resultOf(math.MaxFloat64, math.MaxFloat64), badArray} {
		f, job := newFolder(t), testJob("a", 0, "")
		if err := f.Save(job, Outputs{Checkpoint: true}, result); err == nil || exists(f.Episodes().Path(job.ID)) {
			t.Errorf("Save(%v) = %v, or the job is done", result, err)
		}
	}
}

// atEveryFault runs write with each of its file operations failing in turn, and then check.
func atEveryFault(t *testing.T, kills bool, prepare, write func(*Folder) error, check func(*Folder)) {
	for k := 1; ; k++ {
		f, faulty := newFolder(t), &disktest.Faulty{FailAt: k, Kills: kills}
		must(t, prepare(f))
		f.disk = faulty
		err := write(f)
		if faulty.Count < k {
			if err != nil || k < 5 {
				t.Fatalf("after %d operations: %v", k, err)
			}
			return
		}
		if !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("operation %d failed, but the error is %v", k, err)
		}
		if left, _ := f.names(temporaryDir); !kills && len(left) > 0 {
			t.Fatalf("operation %d left temporary files %v", k, left)
		}
		f.disk = &disktest.Faulty{}
		requireSound(t, f)
		check(f)
	}
}

func nothing(*Folder) error { return nil }

func TestAFaultOrKillAtAnyStepLeavesTheJobToDo(t *testing.T) {
	job := testJob("a", 0, "")
	save := func(f *Folder) error { return saveWith(f, job, allOutputs) }
	unbroken := newFolder(t)
	must(t, save(unbroken))
	for _, kills := range []bool{false, true} {
		atEveryFault(t, kills, nothing, save, func(f *Folder) {
			if state := stateOf(t, f, job, Outputs{}); state != Pending {
				t.Fatalf("state = %v, want pending", state)
			}
			must(t, save(f))
			files := contents(t, f)
			maps.DeleteFunc(files, func(path, _ string) bool { return strings.HasPrefix(path, temporaryDir) })
			if !maps.Equal(files, contents(t, unbroken)) {
				t.Fatalf("the second attempt gave other files: %v", slices.Sorted(maps.Keys(files)))
			}
		})
	}
}

func TestAKillWhileAddingOutputsLosesAndClaimsNothing(t *testing.T) {
	job := testJob("a", 0, "")
	atEveryFault(t, true,
		func(f *Folder) error { return saveWith(f, job, Outputs{EvalEpisodes: 9}) },
		func(f *Folder) error { return saveWith(f, job, allOutputs) },
		func(f *Folder) {
			evals, err := OpenJobFile(f.Evals().Path(job.ID))
			must(t, err)
			for asked, has := range map[Outputs]bool{
				{Checkpoint: true}:              exists(f.Checkpoints().Path(job.ID, LastCheckpoint)),
				{CheckpointEvery: 2}:            exists(f.Checkpoints().Path(job.ID, 4)),
				{EvalEpisodes: 9}:               evals.Rows() == 9,
				{EvalEpisodes: 2, EvalEvery: 2}: evals.Rows() == 4,
			} {
				if !has && stateOf(t, f, job, asked) == Done {
					t.Fatalf("the job counts as having %+v", asked)
				}
			}
			if stateOf(t, f, job, Outputs{}) != Done {
				t.Fatal("the finished job was lost")
			}
		})
}

func TestAFaultWhileRecordingLeavesNoPartialFile(t *testing.T) {
	job := testJob("a", 0, "")
	for _, write := range []func(*Folder) error{
		func(f *Folder) error { return f.Failures().SaveDiverged(job, errors.New("diverged"), resultOf(1)) },
		func(f *Folder) error { return f.Failures().Save(job, errors.New("panic")) },
		func(f *Folder) error { return f.Plans().Record(Plan{Seeds: []int64{0}}) },
	} {
		atEveryFault(t, false, nothing, write, func(f *Folder) { must(t, write(f)) })
	}
}

func TestRacingWritersAndReadersSeeWholeFiles(t *testing.T) {
	f, job := newFolder(t), testJob("a", 0, "")
	var writers errgroup.Group
	for range 8 {
		writers.Go(func() error {
			own := Open(f.dir, f.version)
			return errors.Join(own.Plans().Record(Plan{Seeds: []int64{0}}), saveWith(own, job, allOutputs))
		})
		requireSound(t, f)
	}
	must(t, writers.Wait())
	requireSound(t, f)
	if names, _ := f.names(episodesDir); len(names) != 1 || stateOf(t, f, job, allOutputs) != Done {
		t.Errorf("episodes holds %v, or the job is not done", names)
	}
}

func TestOnlyStaleTemporaryFilesAreRemoved(t *testing.T) {
	f := newFolder(t)
	stale, fresh := f.Path(temporaryDir, "stale"), f.Path(temporaryDir, "fresh")
	must(t, errors.Join(f.touch(stale), f.touch(fresh), os.Chtimes(stale, time.Time{}, time.Now().Add(-2*staleAge))))
	must(t, f.Plans().Record(Plan{}))
	if exists(stale) || !exists(fresh) {
		t.Errorf("stale exists: %v, fresh exists: %v", exists(stale), exists(fresh))
	}
}

// BenchmarkSave stores jobs of 100 episodes with a default kernel agent's checkpoint, without the syncs.
func BenchmarkSave(b *testing.B) {
	f, result := newFolder(b), resultOf(make([]float64, 100)...)
	result.Parameters = []rl.Array{{Name: "basis", Shape: []int{300, 12}, Values: make([]float64, 3600)}}
	b.ReportAllocs()
	for seed := int64(0); b.Loop(); seed++ {
		must(b, f.Save(testJob("a", seed, `"reg":0.1`), Outputs{Checkpoint: true}, result))
	}
}
