package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"rlsweep/results"
	"strings"
	"syscall"
	"testing"
)

// bench is a folder with a grid.yaml, in which to start sweep.
type bench struct {
	*testing.T
	dir string
}

func newBench(t *testing.T, grid string) bench {
	b := bench{t, t.TempDir()}
	b.write("grid.yaml", grid)
	return b
}

func (b bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) write(name, text string) {
	b.must(os.WriteFile(filepath.Join(b.dir, name), []byte(text), 0o666))
}

func (b bench) command(verb, out string, flags ...string) *exec.Cmd {
	command := exec.CommandContext(b.Context(), "sweep", append([]string{verb, "grid.yaml", "--out", out}, flags...)...)
	command.Dir = b.dir
	return command
}

func (b bench) run(out string, flags ...string) string {
	b.Helper()
	output, err := b.command("run", out, flags...).CombinedOutput()
	if err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

// startUntilHung starts a run, and waits until so many jobs hang.
func (b bench) startUntilHung(jobs int, out string, flags ...string) *exec.Cmd {
	command := b.command("run", out, flags...)
	stderr, err := command.StderrPipe()
	b.must(err)
	b.must(command.Start())
	for lines := bufio.NewScanner(stderr); jobs > 0; {
		if !lines.Scan() {
			b.Fatal("the run ended, and did not hang")
		}
		if lines.Text() == "hanging" {
			jobs--
		}
	}
	return command
}

func (b bench) files(out string) map[string]os.FileInfo {
	entries, err := os.ReadDir(filepath.Join(b.dir, out, "episodes"))
	b.must(err)
	files := map[string]os.FileInfo{}
	for _, entry := range entries {
		files[entry.Name()], err = entry.Info()
		b.must(err)
	}
	return files
}

// returns reads every job in a run folder.
func (b bench) returns(out string) map[string][]float64 {
	returns := map[string][]float64{}
	for name := range b.files(out) {
		id := strings.TrimSuffix(name, ".parquet")
		values, err := results.Open(filepath.Join(b.dir, out), "").Episodes().Returns(id)
		b.must(err)
		returns[id] = values
	}
	return returns
}

type plannedJob struct {
	ID     string `json:"job_id"`
	State  string
	Params map[string]any
}

func (b bench) planned(out string) (jobs []plannedJob) {
	output, err := b.command("plan", out, "--json").Output()
	b.must(err)
	for line := range strings.Lines(string(output)) {
		var job plannedJob
		b.must(json.Unmarshal([]byte(line), &job))
		jobs = append(jobs, job)
	}
	return jobs
}

const hangsOnTheSeventh = "seeds: 10\nparams: {env: Count, agent: faulty, episodes: 3, fault: hang, from_seed: 6, while_file: stuck}"

func TestAKilledRunResumes(t *testing.T) {
	b := newBench(t, hangsOnTheSeventh)
	b.run("unbroken")
	b.write("stuck", "")
	command := b.startUntilHung(1, "killed", "-j", "1")
	b.must(command.Process.Kill())
	_ = command.Wait()
	before := b.files("killed")

	b.must(os.Remove(filepath.Join(b.dir, "stuck")))
	if output := b.run("killed"); len(before) != 6 || !strings.Contains(output, "Ran 4 jobs") {
		t.Errorf("%d jobs survived the kill, and then\n%s", len(before), output)
	}
	after := b.files("killed")
	for name, info := range before {
		if !os.SameFile(info, after[name]) || !info.ModTime().Equal(after[name].ModTime()) {
			t.Errorf("%s was written again", name)
		}
	}
	if !reflect.DeepEqual(b.returns("killed"), b.returns("unbroken")) {
		t.Error("the data differs from an unbroken run's")
	}
}

func TestASignalStopsEvenAStuckJobAndLeavesItPending(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			b := newBench(t, hangsOnTheSeventh)
			b.write("stuck", "")
			command := b.startUntilHung(1, "out", "-j", "1")
			b.must(command.Process.Signal(signal))
			_ = command.Wait()
			states := map[string]int{}
			for _, job := range b.planned("out") {
				states[job.State]++
			}
			if status := command.ProcessState.ExitCode(); status != 128+int(signal) || !reflect.DeepEqual(states, map[string]int{"done": 6, "pending": 4}) {
				t.Errorf("exit status %d, with jobs %v", status, states)
			}
		})
	}
}

func TestWorkersShardsAndRacesGiveTheSameData(t *testing.T) {
	b := newBench(t, "seeds: 4\nparams: {env: Count, agent: echo, episodes: 5, noise: 1, reg: [1, 2, 3, 4, 5]}")
	b.run("one", "-j", "1")
	b.run("eight", "-j", "8")
	b.run("evaluated", "--set", "eval_episodes=2", "--set", "eval_every=1")
	for shard, want := range []string{"Ran 7 jobs", "Ran 7 jobs", "Ran 6 jobs"} {
		if output := b.run("shards", "--shard", fmt.Sprintf("%d/3", shard)); !strings.Contains(output, want) {
			t.Errorf("shard %d: want %q in\n%s", shard, want, output)
		}
	}
	rival := b.command("run", "raced")
	b.must(rival.Start())
	b.run("raced")
	b.must(rival.Wait())

	want := b.returns("one")
	for _, out := range []string{"eight", "evaluated", "shards", "raced"} {
		if got := b.returns(out); len(got) != 20 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: its %d jobs differ from one worker's", out, len(got))
		}
	}
}

func TestEachJobRunsWithItsOwnParameters(t *testing.T) {
	b := newBench(t, "seeds: 2\nparams: {env: Count, agent: echo, episodes: 2, reg: {log: [1e-9, 1], n: 12}}")
	b.run("out", "-j", "8")
	jobs, returns := b.planned("out"), b.returns("out")
	if len(jobs) != 24 {
		t.Fatalf("%d jobs, want 24", len(jobs))
	}
	for _, job := range jobs {
		if reg := job.Params["reg"].(float64); !reflect.DeepEqual(returns[job.ID], []float64{reg, reg}) {
			t.Errorf("the job with reg %v scored %v", reg, returns[job.ID])
		}
	}
}

func TestHalvingDecidesAlikeForAnyWorkersOrOrder(t *testing.T) {
	b := newBench(t, "seeds: 3\nparams: {env: Count, agent: echo, episodes: 8, reg: [1, 1.1, 1.2, 1.3], noise: [1, 2, 3]}\nhalving: {min_episodes: 2, factor: 2}")
	b.run("one", "-j", "1")
	b.run("eight", "-j", "8", "--set", "reg=[1.3, 1.2, 1.1, 1]", "--set", "seeds=[2, 1, 0]")
	if want := b.returns("one"); len(want) != 9 || !reflect.DeepEqual(b.returns("eight"), want) {
		t.Errorf("the %d full runs differ", len(want))
	}
}
