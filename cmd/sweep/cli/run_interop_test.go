//go:build interop

package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func (b bench) python(program string) string {
	command := exec.CommandContext(b.Context(), cmp.Or(os.Getenv("SWEEP_PYTHON"), "python3"), "-c", program)
	command.Dir = b.dir
	output, err := command.CombinedOutput()
	if err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return strings.TrimSpace(string(output))
}

func TestInteropAPythonTrainerIsSweptKilledAndResumed(t *testing.T) {
	example, err := filepath.Abs("../../../examples/own-trainer")
	if err != nil {
		t.Fatal(err)
	}
	grid, err := os.ReadFile(filepath.Join(example, "hill-climb.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	b := newBench(t, string(grid))
	command := fmt.Sprintf("command=[%q, %q]", cmp.Or(os.Getenv("SWEEP_PYTHON"), "python3"), filepath.Join(example, "hill_climb.py"))
	b.run("unbroken", "--set", command)

	killed := b.command("run", "killed", "-j", "1", "--set", command)
	b.must(killed.Start())
	finished := func() int {
		files, _ := filepath.Glob(filepath.Join(b.dir, "killed", "episodes", "*"))
		return len(files)
	}
	for finished() < 2 {
		time.Sleep(10 * time.Millisecond)
	}
	b.must(killed.Process.Kill())
	_ = killed.Wait()

	left := 6 - finished()
	if output := b.run("killed", "--set", command); left == 0 || !strings.Contains(output, fmt.Sprintf("6 jobs, %d done, %d to run", 6-left, left)) {
		t.Errorf("%d jobs were left, and then\n%s", left, output)
	}
	if !reflect.DeepEqual(b.returns("killed"), b.returns("unbroken")) {
		t.Error("the data differs from an unbroken run's")
	}

	b.must(exec.CommandContext(t.Context(), "sweep", "export", filepath.Join(b.dir, "killed"), "--to", filepath.Join(b.dir, "all.parquet")).Run())
	got := b.python(`
import pandas as pd
rows = pd.read_parquet("all.parquet")
norm, = [name for name in rows if name.endswith("weight_norm")]
print(len(rows), sorted(set(rows["args.noise"])), (rows[norm] > 0).all(), (rows.steps == rows.episode_return).all(),
      (rows.success == (rows.steps >= 475)).all(), rows.success.any())`)
	if want := "360 [0.1, 1.0] True True True True"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestInteropAgentsShareOneSchemaWhileARunIsUnderWay(t *testing.T) {
	b := newBench(t, `
params: {env: CartPole-v1, agent: [kernel-q, ppo], episodes: 3, reg: [0.2, 0.3, 0.5], gamma: [1, 0.99]}
variants: [{}, {env: Count, agent: echo}, {env: Count, agent: faulty, fault: hang, episodes: 2}]`)
	const read = `
import duckdb, pandas as pd
rows = pd.read_parquet("out/episodes")
count = lambda where: duckdb.sql(f"select count(*) from 'out/episodes/*.parquet' where {where}").fetchone()[0]
print(len(rows), count("true"), rows.gamma.dtype, sorted(set(rows.agent[rows.reg.isna()])), count("reg is null"), count("gamma = 1"),
      count("agent = 'echo' and reg = episode_return"))`
	const want = "42 42 float64 ['ppo'] 6 21 18"

	command := b.startUntilHung(1, "out", "-j", "1") // the shortest job, which hangs, comes last
	during := b.python(read)
	b.must(command.Process.Kill())
	_ = command.Wait()
	if after := b.python(read); during != want || after != want {
		t.Errorf("during the run %s, after the kill %s, want %s", during, after, want)
	}
}
