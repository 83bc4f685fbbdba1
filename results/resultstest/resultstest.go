// Package resultstest makes small run folders for the tests of those who read them.
package resultstest

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rlsweep/physics"
	"rlsweep/results"
	"rlsweep/results/internal/disktest"
	"rlsweep/rl"
)

// NewFolder skips the syncs, which would take most of the tests' time.
func NewFolder(t testing.TB) *results.Folder { return Unsynced(filepath.Join(t.TempDir(), "run")) }

// Unsynced is NewFolder at a given place.
func Unsynced(dir string) *results.Folder { return results.OpenOn(&disktest.Faulty{}, dir, "test") }

func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// LanderJob is a lander job. params are JSON members beside env, agent and episodes.
func LanderJob(config string, seed int64, params string) results.Job {
	if params != "" {
		params = "," + params
	}
	return results.Job{
		ID: fmt.Sprintf("%s-%d", config, seed), ConfigID: config, Label: "kernel-q", Env: "LunarLander-v3", Agent: "kernel-q",
		Seed: seed, AgentRevision: 1, EnvRevision: 1,
		Params: `{"env":"LunarLander-v3","agent":"kernel-q","episodes":4` + params + `}`,
	}
}

func EpisodesOf(returns ...float64) []rl.Episode {
	episodes := make([]rl.Episode, len(returns))
	for i, r := range returns {
		episodes[i] = rl.Episode{
			Index: i, EnvSeed: int64(100 + i), Return: r, Steps: 10, Terminated: true, Updates: i, Trained: true,
			PlaySeconds: 0.25, TrainSeconds: 0.5,
		}
	}
	return episodes
}

func ResultOf(returns ...float64) rl.Result {
	return rl.Result{Env: physics.Spec{Threshold: new(200.0)}, Episodes: EpisodesOf(returns...)}
}

// Contents maps the paths of a folder's files to their bytes.
func Contents(t testing.TB, f *results.Folder) map[string]string {
	t.Helper()
	files := map[string]string{}
	root := os.DirFS(f.Dir())
	Must(t, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, path)
		files[path] = string(data)
		return err
	}))
	return files
}

func Overwrite(t *testing.T, path, data string) {
	t.Helper()
	Must(t, os.WriteFile(path, []byte(data), 0o666))
}

// SaveScores stores a config whose seeds each play one episode, diverge or fail.
func SaveScores(t testing.TB, f *results.Folder, config, params string, scores ...float64) {
	t.Helper()
	for seed, score := range scores {
		job := LanderJob(config, int64(seed), params)
		if score == Fails {
			Must(t, f.Failures().Save(job, errors.New("crashed")))
		} else if math.IsNaN(score) {
			Must(t, f.Failures().SaveDiverged(job, errors.New("diverged"), ResultOf(9999)))
		} else {
			Must(t, f.Save(job, results.Outputs{}, ResultOf(score)))
		}
	}
}

func RequireText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// These stand for the score of a job that has none.
var Diverges, Fails = math.NaN(), math.Inf(-1)

// HostileLabel would be a formula or markup, if it did not stay text.
const HostileLabel = `=1+1 "<script>alert('x')</script>", é`

// BudgetFolder has one job, whose six episodes end at steps 10, 20 and so on.
func BudgetFolder(t *testing.T) *results.Folder {
	f, result := NewFolder(t), ResultOf(1, 2, 4, 8, 16, 32)
	result.Episodes[3].Stats = map[string]float64{"loss": 5, "cost/m": 7, "steps": 1}
	result.Episodes[5].Stats = map[string]float64{"loss": 3}
	result.Evaluations = []rl.Evaluation{{AfterEpisodes: 2, AfterSteps: 20, Episodes: EpisodesOf(1, 3)}, {AfterEpisodes: 2, AfterSteps: 25, Episodes: EpisodesOf(10, 30)}, {AfterEpisodes: 6, AfterSteps: 60, Episodes: EpisodesOf(100, 300)}}
	Must(t, f.Save(LanderJob("a", 0, ""), results.Outputs{EvalEpisodes: 2}, result))
	return f
}
