package pack

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rlsweep/physics"
	"rlsweep/results"
	"rlsweep/results/internal/disktest"
	"rlsweep/rl"
)

func TestAPackedFolderReadsAsItsSourceDoes(t *testing.T) {
	source := everyKind(t)
	before, want := contents(t, source.Dir()), describe(t, source, true)
	once := packed(t, source)
	for _, f := range []*results.Folder{once, packed(t, once), packed(t, source, once), packed(t, once, source, source)} {
		requireSame(t, describe(t, f, true), want)
		for _, dir := range []string{"episodes", "evals"} {
			if got, want := rowsInFiles(t, f, dir), rowsInFiles(t, source, dir); !slices.Equal(got, want) {
				t.Errorf("%s has the rows %q, want %q", dir, got, want)
			}
		}
	}
	if !maps.Equal(before, contents(t, source.Dir())) {
		t.Error("the source was changed")
	}
}

func TestJobsOfAnyLengthKeepTheirRows(t *testing.T) {
	source, random := newFolder(t), rand.New(rand.NewPCG(1, 2))
	for seed, length := range []int{1, 1<<14 - 1, 1<<14 + 1} {
		must(t, train(source, testJob(1, int64(seed)), length, results.Outputs{}))
	}
	for seed := range int64(10) {
		must(t, train(source, testJob(2, seed), 1+random.IntN(300), results.Outputs{EvalEpisodes: 1 + random.IntN(3), EvalEvery: random.IntN(3)}))
	}
	requireSame(t, describe(t, packed(t, source), true), describe(t, source, true))
}

func TestThousandsOfJobsMakeAFewFiles(t *testing.T) {
	const jobs = 2001 // one more than a pack holds
	source := newFolder(t)
	for seed := range int64(jobs) {
		must(t, train(source, testJob(1, seed), 1, results.Outputs{}))
	}
	f := packed(t, source)
	for seed := range int64(jobs) {
		if returns, err := f.Episodes().Returns(testJob(1, seed).ID); err != nil || !slices.Equal(returns, []float64{episodes(seed, 0, 1)[0].Return}) {
			t.Fatalf("seed %d has the returns %v, %v", seed, returns, err)
		}
	}
	if files := contents(t, f.Dir()); len(files) != 2 {
		t.Errorf("the files are %q, want two packs", slices.Sorted(maps.Keys(files)))
	}
}

func TestAPackedJobThatRunsAgainAddsOnlyWhatIsMissing(t *testing.T) {
	random, job := rand.New(rand.NewPCG(3, 4)), testJob(1, 0)
	for range 12 {
		f, all := newFolder(t), []results.Outputs{}
		for range 4 {
			asked := results.Outputs{EvalEpisodes: random.IntN(4), EvalEvery: random.IntN(4), Checkpoint: random.IntN(2) == 0, CheckpointEvery: random.IntN(4)}
			must(t, train(open(f.Dir()), job, 6, asked))
			requireSound(t, f)
			for _, asked := range append(all, asked) {
				if listing, err := f.List(); err != nil || listing.State(job.ID, asked) != results.Done || open(f.Dir()).State(job.ID, asked) != results.Done {
					t.Fatalf("after %+v, the job is not done with %+v: %v", all, asked, err)
				}
			}
			evals := slices.Sorted(slices.Values(rowsInFiles(t, f, "evals")))
			if len(rowsInFiles(t, f, "episodes")) != 6 || len(slices.Compact(slices.Clone(evals))) != len(evals) {
				t.Fatalf("after %+v and %+v, rows are there twice: %q", all, asked, evals)
			}
			if random.IntN(3) > 0 || len(all) == 0 {
				before := describe(t, f, true)
				f, all = packed(t, f), append(all, asked)
				requireSame(t, describe(t, f, true), before)
				if got := rowsInFiles(t, f, "evals"); !slices.Equal(got, evals) {
					t.Fatalf("packing made %q of %q", got, evals)
				}
			}
		}
	}
}

func TestMoreEvaluationsReadAsInAPlainFolder(t *testing.T) {
	job, more := testJob(1, 0), results.Outputs{EvalEpisodes: 5, EvalEvery: 1, Checkpoint: true, CheckpointEvery: 1}
	less, plain := newFolder(t), newFolder(t)
	must(t, errors.Join(train(less, job, 4, allOutputs), train(plain, job, 4, more)))
	f := packed(t, less)
	must(t, train(f, job, 4, more))
	for _, f := range []*results.Folder{f, packed(t, less, plain), packed(t, plain, less)} {
		requireSame(t, describe(t, f, false), describe(t, plain, false))
	}
	must(t, os.Remove(filepath.Join(f.Dir(), "evals", "rest-"+job.ID+".parquet")))
	if f.State(job.ID, more) != results.Pending || f.State(job.ID, allOutputs) != results.Done {
		t.Error("a receipt outlived the rows that were added to the pack")
	}
}

func TestAPackedFailureLapsesWhenTheJobFinishes(t *testing.T) {
	plain := everyKind(t)
	f := packed(t, plain)
	for _, f := range []*results.Folder{plain, f} {
		for seed := range int64(3) {
			must(t, errors.Join(train(f, testJob(2, seed), 3, results.Outputs{}), f.Logs().Append(testJob(2, seed).ID, []byte("[sweep: attempt on node]\n"))))
		}
	}
	requireSame(t, describe(t, f, false), describe(t, plain, false))
	requireSame(t, describe(t, packed(t, f, plain), false), describe(t, plain, false))
}

func TestDisagreementsNameTheJob(t *testing.T) {
	job, first := testJob(1, 0), newFolder(t)
	must(t, errors.Join(train(first, job, 4, allOutputs), train(first, testJob(1, 1), 4, allOutputs)))
	altered := episodes(0, 0, 4)
	altered[2].Return++
	evaluated := rl.Result{Env: physics.Spec{Threshold: new(0.5)}, Episodes: episodes(0, 0, 4), Evaluations: []rl.Evaluation{{AfterEpisodes: 4, AfterSteps: 40, Episodes: episodes(9, 9, 1)}}}
	for how, save := range map[string]func(*results.Folder) error{
		"one has 4 episodes and the other 3": func(f *results.Folder) error { return train(f, job, 3, results.Outputs{}) },
		"episode_return of episode 2": func(f *results.Folder) error {
			return f.Save(job, results.Outputs{}, rl.Result{Env: physics.Spec{Threshold: new(0.5)}, Episodes: altered})
		},
		"in the evaluation after 40 steps": func(f *results.Folder) error { return f.Save(job, results.Outputs{EvalEpisodes: 1}, evaluated) },
		"diverged in the other":            func(f *results.Folder) error { return f.Failures().SaveDiverged(job, errors.New("no"), rl.Result{}) },
	} {
		second, dest := newFolder(t), newFolder(t)
		must(t, save(second))
		_, err := Into(t.Context(), dest, Options{Sources: dirsOf(first, second)})
		if left, _ := os.ReadDir(filepath.Dir(dest.Dir())); err == nil || !strings.Contains(err.Error(), job.ID) || !strings.Contains(err.Error(), how) || len(left) > 0 {
			t.Errorf("want %q and nothing made, got %v and %v", how, err, left)
		}
		_, err = Into(t.Context(), dest, Options{Sources: dirsOf(first, second), Drop: []string{"job_id=" + job.ID}})
		must(t, err)
		if err := save(packed(t, first)); !strings.Contains(how, "diverged") && (err == nil || !strings.Contains(err.Error(), how)) {
			t.Errorf("saving over a pack: want %q, got %v", how, err)
		}
	}
}

func TestAFaultAtAnyStepLeavesNoHalfFolder(t *testing.T) {
	source := everyKind(t)
	want := describe(t, source, true)
	for _, kills := range []bool{false, true} {
		for step := 1; ; step++ {
			d, dir := &disktest.Faulty{FailAt: step, Kills: kills}, filepath.Join(t.TempDir(), "new")
			_, err := Into(t.Context(), results.OpenOn(d, dir, "test"), Options{Sources: dirsOf(source)})
			if (err == nil) != (d.Count < step) {
				t.Fatalf("failing step %d of %d gave %v", step, d.Count, err)
			}
			if left, _ := os.ReadDir(filepath.Dir(dir)); len(left) > 0 {
				requireSame(t, describe(t, open(dir), true), want)
			}
			if err == nil {
				break
			}
		}
	}
}

func TestDamageIsFoundAndNeverPacked(t *testing.T) {
	sound := packed(t, everyKind(t))
	want := describe(t, sound, true)
	for name, data := range contents(t, sound.Dir()) {
		if data == "" {
			continue
		}
		flipped := []byte(data)
		flipped[75] ^= 1 // within the first column or member
		for _, damaged := range []string{"", data[:len(data)/2], string(flipped)} {
			f := newFolder(t)
			path := filepath.Join(f.Dir(), name)
			must(t, errors.Join(os.CopyFS(f.Dir(), os.DirFS(sound.Dir())), os.WriteFile(path, []byte(damaged), 0o666)))
			if faults, _ := f.Verify(t.Context()); len(faults) != 1 || faults[0].Path != path || !strings.HasPrefix(faults[0].Problem, "damaged") {
				t.Errorf("%s, of %d bytes: Verify = %+v", name, len(damaged), faults)
			}
			dest := newFolder(t)
			if _, err := Into(t.Context(), dest, Options{Sources: dirsOf(f)}); err == nil {
				requireSame(t, describe(t, dest, true), want)
			} else if !strings.Contains(err.Error(), name) {
				t.Errorf("%s, of %d bytes: packing gave %v", name, len(damaged), err)
			}
			cut := len(damaged) < len(data) && !strings.HasPrefix(name, "state")
			if err := f.Plans().Record(results.Plan{}); (err != nil) != cut {
				t.Errorf("%s, of %d bytes: a run begins with %v", name, len(damaged), err)
			}
		}
	}
}

func TestPacksServeWithoutTheStateFolder(t *testing.T) {
	f, job := packed(t, everyKind(t)), testJob(1, 0)
	must(t, os.RemoveAll(f.Path("state")))
	if returns, err := open(f.Dir()).Episodes().Returns(job.ID); err != nil || len(returns) != 4 {
		t.Errorf("Returns = %v, %v", returns, err)
	}
	must(t, open(f.Dir()).Plans().Record(results.Plan{}))
	if state := open(f.Dir()).State(job.ID, allOutputs); state != results.Done {
		t.Errorf("a run takes the job for %v", state)
	}
}

func TestCopiesBesideAPackAreNamed(t *testing.T) {
	source := everyKind(t)
	for _, other := range []*results.Folder{source, packed(t, source)} {
		f := packed(t, source)
		must(t, os.CopyFS(filepath.Join(f.Dir(), "episodes"), os.DirFS(filepath.Join(other.Dir(), "episodes"))))
		listing, err := f.List()
		must(t, err)
		faults, _ := f.Verify(t.Context())
		if len(listing.Damaged) == 0 || len(faults) == 0 || !strings.Contains(faults[0].Problem, "twice") {
			t.Errorf("the listing says %q, and Verify %+v", listing.Damaged, faults)
		}
	}
}
