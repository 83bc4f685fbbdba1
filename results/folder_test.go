package results

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"rlsweep/physics"
	"rlsweep/results/internal/disktest"
	"rlsweep/rl"
)

var allOutputs = Outputs{EvalEpisodes: 2, EvalEvery: 2, Checkpoint: true, CheckpointEvery: 2}

// newFolder skips the syncs, which would take most of the tests' time.
func newFolder(t testing.TB) *Folder {
	return OpenOn(&disktest.Faulty{}, filepath.Join(t.TempDir(), "run"), "test")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// testJob is a lander job. params are JSON members beside env, agent and episodes.
func testJob(config string, seed int64, params string) Job {
	if params != "" {
		params = "," + params
	}
	return Job{
		ID: fmt.Sprintf("%s-%d", config, seed), ConfigID: config, Label: "kernel-q", Env: "LunarLander-v3", Agent: "kernel-q",
		Seed: seed, AgentRevision: 1, EnvRevision: 1,
		Params: `{"env":"LunarLander-v3","agent":"kernel-q","episodes":4` + params + `}`,
	}
}

func episodesOf(returns ...float64) []rl.Episode {
	episodes := make([]rl.Episode, len(returns))
	for i, r := range returns {
		episodes[i] = rl.Episode{
			Index: i, EnvSeed: int64(100 + i), Return: r, Steps: 10, Terminated: true, Updates: i, Trained: true,
			PlaySeconds: 0.25, TrainSeconds: 0.5,
		}
	}
	return episodes
}

func resultOf(returns ...float64) rl.Result {
	return rl.Result{Env: physics.Spec{Threshold: new(200.0)}, Episodes: episodesOf(returns...)}
}

var testArrays = []rl.Array{
	{Name: "actor/weights", Shape: []int{2, 3}, Values: []float64{0.1, 2, 3, 4, 5, -6}},
	{Name: "bias", Shape: []int{2}, Values: []float64{0.5, -1.25}, Float32: true},
	{Name: "scale", Values: []float64{7}},
	{Name: "empty", Shape: []int{0, 4}, Values: []float64{}},
}

// saveWith stores a job of four episodes as a run would, with the outputs asked for.
func saveWith(f *Folder, job Job, asked Outputs) error {
	result := resultOf(-100, 50, 200, 250)
	result.Parameters = testArrays
	for ended := 1; ended <= len(result.Episodes); ended++ {
		if asked.CheckpointEvery > 0 && ended%asked.CheckpointEvery == 0 {
			if err := f.Checkpoints().Save(job, ended, testArrays); err != nil {
				return err
			}
		}
		if asked.EvalEpisodes > 0 && (ended == len(result.Episodes) || asked.EvalEvery > 0 && ended%asked.EvalEvery == 0) {
			result.Evaluations = append(result.Evaluations, rl.Evaluation{AfterEpisodes: ended, AfterSteps: 10 * ended, Episodes: episodesOf(make([]float64, asked.EvalEpisodes)...)})
		}
	}
	return f.Save(job, asked, result)
}

func stateOf(t testing.TB, f *Folder, job Job, asked Outputs) State {
	t.Helper()
	listing, err := f.List()
	must(t, err)
	state := listing.State(job.ID, asked)
	if alone := f.State(job.ID, asked); alone != state {
		t.Fatalf("the listing says %v, and a look at the job alone %v", state, alone)
	}
	return state
}

func requireSound(t testing.TB, f *Folder) {
	t.Helper()
	faults, err := f.Verify(t.Context())
	if err != nil || len(faults) > 0 {
		t.Fatalf("Verify = %v, %v", faults, err)
	}
}

// contents maps the paths of a folder's files to their bytes.
func contents(t testing.TB, f *Folder) map[string]string {
	t.Helper()
	files := map[string]string{}
	root := os.DirFS(f.dir)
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
