package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestAKeptFolderOfFormat2OpensWhole(t *testing.T) {
	b := bench{t, t.TempDir()}
	b.must(os.CopyFS(b.dir, os.DirFS("testdata/packed")))
	b.must(os.CopyFS(filepath.Join(b.dir, "first"), os.DirFS("testdata/release/run")))
	var states []string
	jobs := b.planned("run")
	for _, job := range jobs {
		states = append(states, job.State)
	}
	if want := []string{"done", "failed", "diverged"}; !slices.Equal(states, want) {
		t.Fatalf("the jobs are %q, want %q", states, want)
	}
	for want, args := range map[string][]string{
		"6 jobs: 4 done, 2 failed": {"status", "run", "--verify"},
		"(rows: 16)":               {"export", "run", "--to", "all.csv"},
		"(rows: 9)":                {"export", "run", "--evals", "--to", "all.csv"},
		"(frames: 2)":              {"export", "run", "--checkpoints", jobs[0].ID, "--to", "all.npz"},
		"broken":                   {"logs", "run", jobs[1].ID},
		"4 finished jobs":          {"about", "run"},
		// So each row of the kept folder is as it was.
		"packed once: 3 jobs": {"pack", "run", "first", "--to", "again"},
	} {
		if got := b.sweep(args...); !strings.Contains(got, want) {
			t.Errorf("%q says\n%swant %q", args, got, want)
		}
	}
	b.sweep("pack", "run", "--drop", "agent=command", "--to", "replayable")
	b.sweep("pack", "replayable", "--drop", "job_id="+jobs[0].ID, "--to", "release")
	b.requireReplayed("release")
}

func TestAKilledPackLeavesNoFolderAndTheNextClearsUp(t *testing.T) {
	b := newBench(t, "{seeds: 2, params: {env: Count, agent: echo, episodes: 2}}")
	b.run("run")
	// Reading a pipe that nobody writes holds the command up in the midst of its work.
	pipe := filepath.Join(b.dir, "run", "checkpoints", b.planned("run")[0].ID, "params1.npz")
	b.must(syscall.Mkfifo(pipe, 0o666))
	command := b.command("pack", "")
	command.Args = []string{"sweep", "pack", "run", "--to", "into/new"}
	b.must(command.Start())
	made := func() (names []string) {
		entries, _ := os.ReadDir(filepath.Join(b.dir, "into"))
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	}
	for deadline := time.Now().Add(time.Minute); len(made()) == 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	b.must(command.Process.Kill())
	if err := command.Wait(); err == nil || len(made()) != 1 || made()[0][0] != '.' {
		t.Fatalf("the kill gave %v, and left %q", err, made())
	}
	b.must(os.Remove(pipe))
	if b.sweep(command.Args[1:]...); !slices.Equal(made(), []string{"new"}) {
		t.Errorf("the next pack left %q", made())
	}
}
