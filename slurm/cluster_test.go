//go:build slurm

// Package slurm_test runs the built program on a real, throw-away Slurm cluster.
package slurm_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// programVariable names the program under test, and is set only on a cluster.
const programVariable = "SWEEP_TEST_PROGRAM"

// patience is generous, since it is spent only when a test fails.
const patience = 4 * time.Minute

var program = os.Getenv(programVariable)

func TestMain(m *testing.M) {
	if program != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "sweep-test")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	program = filepath.Join(dir, "sweep")
	if output, err := exec.Command("go", "build", "-o", program, "../cmd/sweep").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	m.Run()
}

// onCluster runs a test on a cluster of its own, set up by with-slurm's variables.
// The cluster has a private network, so the test starts again inside it.
func onCluster(t *testing.T, test func(), settings ...string) {
	if os.Getenv(programVariable) != "" {
		test()
		return
	}
	t.Parallel()
	cmd := exec.Command("../scripts/with-slurm", os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = slices.Concat(os.Environ(), settings, []string{programVariable + "=" + program})
	output, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Fatalf("%v\n%s", err, output)
	}
}

// checkout is a folder like the repository's root after make build.
type checkout struct {
	*testing.T
	dir string
}

func newCheckout(t *testing.T, name, grid string) checkout {
	c := checkout{t, filepath.Join(t.TempDir(), name)}
	for to, from := range map[string]string{"bin/sweep": program, "slurm/array.sh": "array.sh", "train.sh": "testdata/train.sh"} {
		text, err := os.ReadFile(from)
		c.check(err)
		c.write(to, string(text))
	}
	c.write("grid.yaml", grid)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("logs:\n" + c.logs())
		}
	})
	return c
}

func (c checkout) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c checkout) path(name string) string { return filepath.Join(c.dir, name) }

func (c checkout) write(name, text string) {
	c.Helper()
	c.check(os.MkdirAll(filepath.Dir(c.path(name)), 0o777))
	c.check(os.WriteFile(c.path(name), []byte(text), 0o777))
}

// read returns nothing for a file that is not there yet.
func (c checkout) read(name string) string {
	text, _ := os.ReadFile(c.path(name))
	return string(text)
}

func (c checkout) command(line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = c.dir
	return cmd
}

// exits runs a shell line, checks its exit status and returns all that it printed.
func (c checkout) exits(want int, line string) string {
	c.Helper()
	cmd := c.command(line)
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || cmd.ProcessState.ExitCode() != want {
		c.Fatalf("%s: %v, want exit status %d\n%s", line, err, want, output)
	}
	return strings.TrimSpace(string(output))
}

func (c checkout) run(line string) string {
	c.Helper()
	return c.exits(0, line)
}

// await gives up once the queue is empty, as nothing can change after that.
func (c checkout) await(what string, holds func() bool) {
	c.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(500 * time.Millisecond) {
		queue := c.queue()
		if holds() {
			return
		}
		if queue == "" || time.Now().After(deadline) {
			c.Fatalf("waited in vain until %s\n%s\n%s", what, queue, c.run("bin/sweep status grid.yaml"))
		}
	}
}

func (c checkout) queue() string { return c.run("squeue --noheader --array") }

func (c checkout) drain() {
	c.Helper()
	c.await("the queue is empty", func() bool { return c.queue() == "" })
}

// logs returns what every job has printed.
func (c checkout) logs() string {
	c.Helper()
	return c.run(`find . -name 'slurm-*.out' -exec cat {} + -o -path '*/state/logs/jobs' -prune -o -path '*/state/logs/*' -exec cat {} +`)
}

func (c checkout) expect(text string, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			c.Errorf("no %q in:\n%s", part, text)
		}
	}
}
