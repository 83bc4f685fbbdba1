//go:build interop

package cli

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// newTrainersBench has the examples, and a python3 with the libraries that they need.
func newTrainersBench(t *testing.T) bench {
	b := newBench(t, "")
	python, err := exec.LookPath(cmp.Or(os.Getenv("SWEEP_TRAINERS_PYTHON"), "python3"))
	b.must(err)
	t.Setenv("PATH", filepath.Dir(python)+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Setenv("SWEEP_PYTHON", python)
	b.must(os.CopyFS(filepath.Join(b.dir, "examples/own-trainer"), os.DirFS("../../../examples/own-trainer")))
	return b
}

// sweepExample runs an example's grid on one seed, and exports its rows.
func (b bench) sweepExample(name string, settings ...string) {
	args := []string{"run", "examples/own-trainer/" + name + ".yaml", "--out", name, "--set", "seeds=1"}
	for _, setting := range settings {
		args = append(args, "--set", setting)
	}
	b.sweep(args...)
	b.sweep("export", name, "--to", name+".csv")
}

func TestInteropUneditedScriptsGiveTheRowsOfTheirOwnReaders(t *testing.T) {
	b := newTrainersBench(t)
	b.sweepExample("monitored", "total_steps=1024", "args.lr=1e-3", "args.widths=[[8, 8]]")
	b.sweepExample("single-file", "total_steps=1024", "args.learning_rate=1e-3")
	b.sweep("export", "monitored", "--evals", "--to", "evals.csv")
	check, err := os.ReadFile("testdata/interop/check_logs.py")
	b.must(err)
	if got := b.python(string(check)); !strings.HasSuffix(got, "equal") {
		t.Error(got)
	}
}

// TensorBoard's own writer stores tensors, as TensorFlow's does.
const tensors = `from tensorboard.summary import Writer
writer = Writer("logs")
for step in 3, 7:
    writer.add_scalar("length", 3 + step // 7, step)
    writer.add_scalar("reward", step / 4, step)
writer.close()`

func TestInteropScalarsAsTensors(t *testing.T) {
	b := newTrainersBench(t)
	b.write("train.py", tensors)
	b.write("grid.yaml", "params: {agent: command, command: [python3, train.py], read: {format: tensorboard, return: reward, steps: length}}")
	b.run("out")
	b.sweep("export", "out", "--to", "rows.csv")
	if got := b.python("import csv; print([(r['episode_return'], r['steps']) for r in csv.DictReader(open('rows.csv'))])"); got != "[('0.75', '3'), ('1.75', '4')]" {
		t.Error(got)
	}
}

func TestInteropTheReportingExampleRunsWithStableBaselines(t *testing.T) {
	b := newTrainersBench(t)
	b.sweepExample("sb3", "total_steps=512", "args.n_steps=128", "args.learning_rate=1e-3", "args.policy_kwargs.net_arch=[[8]]")
	if got := b.python("import csv; print(any(r['loss'] for r in csv.DictReader(open('sb3.csv'))))"); got != "True" {
		t.Error("no row has a loss")
	}
}

// The scenarios that need a real Python, some with the libraries that scripts are written with.
func TestInteropScriptsInPython(t *testing.T) {
	newTrainersBench(t)
	runScripts(t, "testdata/python")
}
