package cli

import (
	"encoding/csv"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"rlsweep/results"
)

var cuts = flag.Int("cuts", 15, "how many runs TestJobsCutAtRandomGoOnToTheSameRows kills or stops")

const everyAgent = `
params:
  {env: LunarLander-v3, episodes: 12, max_steps: 150, max_nystrom: 40, capacity: 500, hidden: 16x16, rollout_steps: 60, envs: 3,
   eval_episodes: 1, eval_every: 5, eval_every_steps: 700, checkpoint_every: 4, snapshot_seconds: 0.01}
variants:
  - {agent: [kernel-q, kernel-hjb, kernel-ac, kernel-pg, controller, ppo, dqn, random]}
  - {agent: [kernel-q, kernel-hjb], fit: per_episode}
  - {agent: [kernel-ac, kernel-pg], fit: lstd}
  - {agent: controller, tuner: book}
  - {agent: [ppo, kernel-ac], env: InvertedPendulum-v5}
  - {agent: sac, env: Pendulum-v1, max_steps: 30, batch_size: 16}`

// everything returns a folder's rows, evaluations and checkpoints, but for the timings.
func (b bench) everything(out string) map[string]string {
	b.Helper()
	all := map[string]string{}
	for _, flags := range [][]string{{}, {"--evals"}} {
		path := filepath.Join(b.TempDir(), "rows.csv")
		b.sweep(append([]string{"export", out, "--to", path}, flags...)...)
		text, err := os.ReadFile(path)
		b.must(err)
		rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
		b.must(err)
		for _, row := range rows[1:] {
			row[slices.Index(rows[0], "play_seconds")], row[slices.Index(rows[0], "train_seconds")] = "", ""
			all[fmt.Sprint(row[slices.Index(rows[0], "job_id")], flags)] += fmt.Sprintln(slices.DeleteFunc(row, func(cell string) bool { return cell == "" }))
		}
	}
	folder := os.DirFS(filepath.Join(b.dir, out))
	names, _ := fs.Glob(folder, "checkpoints/*/*.npz")
	for _, name := range names {
		data, err := fs.ReadFile(folder, name)
		b.must(err)
		all[name] = string(data)
	}
	return all
}

// requireWithin fails unless got has all that want has, and the same.
func (b bench) requireWithin(got, want map[string]string) {
	b.Helper()
	for name := range want {
		if got[name] != want[name] {
			b.Fatalf("%s differs from an unbroken run's", name)
		}
	}
}

func (b bench) snapshots(out string) []string {
	return results.Open(filepath.Join(b.dir, out), "").Snapshots().List()
}

// attempts counts, for each number of attempts, the finished jobs that took so many.
func (b bench) attempts(out string) map[int]int {
	counts := map[int]int{}
	for name := range b.files(out) {
		file, err := results.OpenJobFile(filepath.Join(b.dir, out, "episodes", name))
		b.must(err)
		counts[len(file.Attempts())]++
	}
	return counts
}

func TestJobsCutAtRandomGoOnToTheSameRows(t *testing.T) {
	b := newBench(t, everyAgent)
	start := time.Now()
	b.run("unbroken", "-j", "2", "--set", "snapshot_seconds=0")
	meanDelay, unbroken := float64(time.Since(start))/10, b.everything("unbroken")
	random := rand.New(rand.NewPCG(2000, 0))
	made, resumed, sweeps := 0, 0, 0
	for ; made < *cuts || resumed == 0 && sweeps < 20; sweeps++ {
		out := fmt.Sprint("cut", sweeps)
		for limit := max(*cuts, made+3); made < limit; made++ {
			signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGTERM}[made%3]
			if !b.runAndSignal(out, time.Duration(meanDelay*random.ExpFloat64()), signal) {
				break
			}
		}
		if log := b.run(out); strings.Contains(log, "passes over") || len(b.snapshots(out)) > 0 {
			t.Errorf("snapshots %v are left after:\n%s", b.snapshots(out), log)
		}
		if got := b.everything(out); !reflect.DeepEqual(got, unbroken) {
			b.requireWithin(got, unbroken)
			t.Fatalf("%s has more than an unbroken run", out)
		}
		resumed += len(b.files(out)) - b.attempts(out)[1]
	}
	if t.Logf("%d cuts over %d sweeps; %d jobs went on from a snapshot", made, sweeps, resumed); resumed == 0 {
		t.Error("no job resumed")
	}
}

const longJob = "params: {env: CartPole-v1, agent: dqn, hidden: 8, total_steps: 1e9, checkpoint: false}"

// stopOnceStarted stops a run whose job has taken a step, and returns its log.
func (b bench) stopOnceStarted(flags ...string) string {
	var log strings.Builder
	command := b.command("run", "out", flags...)
	command.Stderr = &log
	b.must(command.Start())
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if status, _ := b.command("status", "out", append(flags, "--json")...).Output(); strings.Contains(string(status), `"recent_return":`) &&
			!strings.Contains(string(status), `"recent_return":null`) {
			break
		} else if time.Now().After(deadline) {
			b.Fatalf("no progress shows: %s", status)
		}
	}
	b.must(command.Process.Signal(syscall.SIGTERM))
	_ = command.Wait() // it ends with the signal's status
	return log.String()
}

func TestAStoppedJobSavesAndPassesOverWhatIsNotItsSnapshot(t *testing.T) {
	b := newBench(t, longJob)
	if b.stopOnceStarted("--set", "snapshot_seconds=0"); len(b.snapshots("out")) > 0 {
		t.Fatal("a job saved that was told never to")
	}
	b.stopOnceStarted()
	if log := b.stopOnceStarted(); !strings.Contains(log, "goes on from episode") {
		t.Fatalf("the job started again:\n%s", log)
	}
	own := filepath.Join("out/state/snapshots", b.snapshots("out")[0])
	data, err := os.ReadFile(filepath.Join(b.dir, own))
	b.must(err)
	b.write(own, string(data[:len(data)/2]))
	if log := b.stopOnceStarted(); !strings.Contains(log, "passes over a snapshot: it is damaged") || strings.Contains(log, "goes on") {
		t.Errorf("with half a snapshot:\n%s", log)
	}
	b.write("grid.yaml", strings.Replace(longJob, "hidden: 8", "hidden: 8, gamma: 0.5", 1))
	b.write(filepath.Join("out/state/snapshots", b.planned("out")[0].ID), string(data))
	if log := b.stopOnceStarted(); !strings.Contains(log, "passes over a snapshot: it is another job's") {
		t.Errorf("with another config's snapshot:\n%s", log)
	}
}

func TestAJobThatCannotSaveItsSnapshotFinishes(t *testing.T) {
	b := newBench(t, "params: {env: CartPole-v1, agent: random, episodes: 20, snapshot_seconds: 1e-6, keep_snapshot: true}")
	b.must(os.MkdirAll(filepath.Join(b.dir, "out/state"), 0o777))
	b.write("out/state/snapshots", "")
	if log := b.run("out"); strings.Count(log, "goes on without saving its snapshot") != 1 {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestALongerRunGoesOnFromAKeptSnapshot(t *testing.T) {
	b := newBench(t, strings.Replace(everyAgent, "snapshot_seconds: 0.01", "keep_snapshot: true", 1))
	b.run("whole", "--set", "keep_snapshot=false")
	b.run("out", "--set", "episodes=9")
	jobs := len(b.files("whole"))
	log := b.run("out")
	b.requireWithin(b.everything("out"), b.everything("whole"))
	// The controller's default tuner explores for a share of the job.
	if got := b.attempts("out"); got[2] != jobs-1 || strings.Count(log, "tied to the job's length") != 1 {
		t.Errorf("jobs by attempts: %v, after:\n%s", got, log)
	}
	if kept := len(b.snapshots("out")); kept != jobs || len(b.snapshots("whole")) > 0 {
		t.Errorf("%d snapshots are kept for %d jobs", kept, jobs)
	}
	if b.run("out", "--set", "keep_snapshot=false"); len(b.snapshots("out")) > 0 {
		t.Errorf("%v are kept, though no longer wanted", b.snapshots("out"))
	}
}

func TestHalvingGoesOnFromEachRungAndClearsUp(t *testing.T) {
	const grid = `seeds: 2
params: {env: CartPole-v1, agent: ppo, hidden: 8, envs: 2, rollout_steps: 32, lr: {log: [1e-4, 1e-1], n: 9},
  eval_episodes: 1, eval_every_steps: 100, checkpoint_every: 7, %s}
`
	for _, length := range []string{"episodes: 90", "total_steps: 1800"} {
		b := newBench(t, fmt.Sprintf(grid, length))
		b.run("full")
		b.write("grid.yaml", fmt.Sprintf(grid, length)+"halving: {factor: 3}")
		log := b.run("out")
		b.requireWithin(b.everything("full"), b.everything("out"))
		if got := b.attempts("out"); !reflect.DeepEqual(got, map[int]int{3: 2}) || len(b.snapshots("out")) > 0 {
			t.Errorf("jobs by attempts: %v; snapshots left: %v; after:\n%s", got, b.snapshots("out"), log)
		}
		b.sweep("status", "out", "--verify")
	}
}
