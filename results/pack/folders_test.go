package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rlsweep/physics"
	"rlsweep/results"
	"rlsweep/results/internal/disktest"
	"rlsweep/rl"
)

var allOutputs = results.Outputs{EvalEpisodes: 2, EvalEvery: 2, Checkpoint: true, CheckpointEvery: 2}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open skips the syncs, which would take most of the tests' time.
func open(dir string) *results.Folder { return results.OpenOn(&disktest.Faulty{}, dir, "test") }

func newFolder(t testing.TB) *results.Folder { return open(filepath.Join(t.TempDir(), "run")) }

func dirsOf(folders ...*results.Folder) (dirs []string) {
	for _, f := range folders {
		dirs = append(dirs, f.Dir())
	}
	return dirs
}

func packed(t testing.TB, sources ...*results.Folder) *results.Folder {
	t.Helper()
	dest := newFolder(t)
	_, err := Into(t.Context(), dest, Options{Sources: dirsOf(sources...)})
	must(t, err)
	requireSound(t, dest)
	return open(dest.Dir())
}

func requireSound(t testing.TB, f *results.Folder) {
	t.Helper()
	if faults, err := f.Verify(t.Context()); err != nil || len(faults) > 0 {
		t.Fatalf("Verify = %+v, %v", faults, err)
	}
}

func testJob(reg int, seed int64) results.Job {
	config := fmt.Sprint("config", reg)
	return results.Job{
		ID: results.JobID(config, seed), ConfigID: config, Label: "naïve", Env: "Count", Agent: "echo", Seed: seed, AgentRevision: 1, EnvRevision: 2,
		Params: fmt.Sprintf(`{"env":"Count","agent":"echo","reg":%d,"note":"x"}`, reg), Unhashed: "note",
	}
}

// episodes are the same for the same arguments, but for their timings.
func episodes(seed int64, stream, n int) (all []rl.Episode) {
	random := rand.New(rand.NewPCG(uint64(seed), uint64(stream)))
	for i := range n {
		e := rl.Episode{Index: i, EnvSeed: random.Int64N(3) - 1, Return: random.NormFloat64(), Steps: 10, Terminated: random.IntN(2) == 0, PlaySeconds: rand.Float64()}
		if random.IntN(2) == 0 {
			e.Stats = map[string]float64{"loss": random.Float64(), fmt.Sprint("figure", i%3): random.Float64()}
		}
		all = append(all, e)
	}
	return all
}

// train stores a job as a run would.
func train(f *results.Folder, job results.Job, length int, asked results.Outputs) error {
	arrays := func(after int) []rl.Array { return []rl.Array{{Name: "w", Values: []float64{float64(after)}}} }
	result := rl.Result{
		Env: physics.Spec{Threshold: new(0.5)}, Episodes: episodes(job.Seed, 0, length), Parameters: arrays(-1),
	}
	for ended := 1; ended <= length; ended++ {
		if asked.CheckpointEvery > 0 && ended%asked.CheckpointEvery == 0 {
			if err := f.Checkpoints().Save(job, ended, arrays(ended)); err != nil {
				return err
			}
		}
		if asked.EvalEpisodes > 0 && (ended == length || asked.EvalEvery > 0 && ended%asked.EvalEvery == 0) {
			result.Evaluations = append(result.Evaluations, rl.Evaluation{AfterEpisodes: ended, AfterSteps: 10 * ended, Episodes: episodes(job.Seed, ended, asked.EvalEpisodes)})
		}
	}
	return f.Save(job, asked, result, results.Attempt{ID: job.ID, Host: "node", CPUSeconds: 1.5})
}

// everyKind is a folder with a job in each state.
func everyKind(t testing.TB) *results.Folder {
	f := newFolder(t)
	must(t, f.Plans().Record(results.Plan{Grid: "grid.yaml", Seeds: []int64{0, 1, 2}, Configs: []results.PlannedConfig{
		{ID: "config1", Label: "one", Outputs: allOutputs}, {ID: "config2", Label: "two"}, {ID: "config3", Label: "three"},
	}}))
	must(t, errors.Join(
		train(f, testJob(1, 0), 4, allOutputs), train(f, testJob(1, 1), 5, results.Outputs{}), f.Checkpoints().Save(testJob(1, 2), 2, nil),
		f.Failures().SaveDiverged(testJob(2, 0), errors.New("diverged"), rl.Result{Episodes: episodes(0, 0, 2)}), f.Failures().Save(testJob(2, 1), errors.New("failed")),
		f.Logs().Append(testJob(1, 0).ID, []byte("printed\n")), f.Logs().Append(testJob(2, 2).ID, []byte("cut\n")),
	))
	return f
}

// describe tells all that a folder's readers can learn of its jobs.
func describe(t testing.TB, f *results.Folder, timings bool) string {
	t.Helper()
	var text strings.Builder
	listing, err := f.List()
	must(t, err)
	account, err := f.Plans().Account()
	must(t, err)
	for job := range account.Jobs(listing) {
		fmt.Fprintln(&text, job.ID, job.Seed, job.Outputs, job.Earlier)
		if job.Config != nil {
			fmt.Fprintln(&text, job.Config.Label, job.Config.Dropped)
		}
		for _, asked := range []results.Outputs{{}, allOutputs, {Checkpoint: true}, {EvalEpisodes: 3}, {CheckpointEvery: 1}} {
			if state := listing.State(job.ID, asked); state != open(f.Dir()).State(job.ID, asked) {
				t.Fatalf("the listing and a look at job %s alone disagree on %+v", job.ID, asked)
			}
			fmt.Fprint(&text, listing.State(job.ID, asked))
		}
		describeRows(t, &text, f.Episodes(), job.ID, timings)
		describeRows(t, &text, f.Evals(), job.ID, timings)
		saved, err := f.Checkpoints().List(job.ID)
		must(t, err)
		for _, after := range saved {
			owner, arrays, err := f.Checkpoints().Read(job.ID, after)
			fmt.Fprintln(&text, after, owner, arrays, err)
		}
		failure, _ := f.Failures().Read(job.ID)
		log, _ := f.Logs().Read(job.ID)
		fmt.Fprintln(&text, failure.Job, failure.Diverged, failure.Message, string(log))
	}
	return text.String()
}

func describeRows(t testing.TB, text *strings.Builder, rows results.Rows, jobID string, timings bool) {
	file, job, err := rows.Open(jobID)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	must(t, err)
	metrics, err := file.Metrics()
	seconds, _ := file.CPUSeconds()
	fmt.Fprintln(text, job, file.Threshold(), metrics, err, file.Version(), file.Attempts(), seconds)
	for _, field := range rows.Fields() {
		if timings || field.Name != "play_seconds" {
			fmt.Fprintln(text, field.Name, file.Column(field.Name))
		}
	}
	must(t, file.Err())
}

func requireSame(t testing.TB, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got+"\nend", "\n"), strings.Split(want+"\nend", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("line %d is\n%.400s\nand should be\n%.400s", i, gotLines[i], wantLines[i])
		}
	}
}

// rowsInFiles lists the rows under a folder as any reader of Parquet sees them, by job, evaluation and episode.
func rowsInFiles(t testing.TB, f *results.Folder, dir string) (rows []string) {
	paths, _ := filepath.Glob(filepath.Join(f.Dir(), dir, "*"))
	for _, path := range paths {
		file, err := results.OpenJobFile(path)
		must(t, err)
		ids, index, after := file.Column("job_id").Texts, file.Column("episode").Ints, make([]int64, file.Rows())
		if dir == "evals" {
			after = file.Column("after_episode").Ints
		}
		must(t, file.Err())
		for i := range ids {
			rows = append(rows, fmt.Sprint(ids[i], " ", after[i], index[i]))
		}
	}
	return rows
}

// contents maps the paths of a folder's files to their bytes.
func contents(t testing.TB, dir string) map[string]string {
	files, root := map[string]string{}, os.DirFS(dir)
	must(t, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, path)
		files[path] = string(data)
		return err
	}))
	return files
}
