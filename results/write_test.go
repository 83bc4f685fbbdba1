package results

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAnyFolderMayLieOnAnotherFilesystem(t *testing.T) {
	for _, dir := range []string{episodesDir, evalsDir, checkpointsDir, "checkpoints/a-0", stateDir, plannedDir, temporaryDir} {
		f, job := newFolder(t), testJob("a", 0, "")
		elsewhere, err := os.MkdirTemp("/dev/shm", "sweep-test")
		t.Cleanup(func() { _ = os.RemoveAll(elsewhere) })
		if err != nil || !apart(elsewhere, t.TempDir()) {
			t.Skip("there is no second filesystem")
		}
		must(t, errors.Join(os.MkdirAll(filepath.Dir(f.Path(dir)), 0o777), os.Symlink(elsewhere, f.Path(dir))))
		must(t, errors.Join(f.Plans().Record(Plan{}), f.CheckWritable(allOutputs), saveWith(f, job, allOutputs)))
		left, _ := f.names(temporaryDir)
		episodes, _ := f.names(episodesDir)
		if requireSound(t, f); stateOf(t, f, job, allOutputs) != Done || len(left) != 0 || len(episodes) != 1 {
			t.Errorf("with %s elsewhere the job is not done, or leaves %v and %v", dir, left, episodes)
		}
	}
}

func TestAKilledWritersFileAmongTheResultsIsPassedOverAndCleared(t *testing.T) {
	f := newFolder(t)
	must(t, saveWith(f, testJob("a", 0, ""), allOutputs))
	left, result := f.Path(episodesDir, ".sweep-tmp-X"), f.Episodes().Path("a-0")
	overwrite(t, left, "half")
	requireSound(t, f)
	for _, path := range []string{left, result} {
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-2*staleAge)))
	}
	if must(t, f.Plans().Record(Plan{})); exists(left) || !exists(result) {
		t.Errorf("the temporary file exists: %v, the result: %v", exists(left), exists(result))
	}
}

// BenchmarkList lists 100,000 finished jobs with their checkpoints.
func BenchmarkList(b *testing.B) {
	f := newFolder(b)
	for i := range 100_000 {
		id := fmt.Sprintf("%016x", i)
		for _, path := range []string{f.Episodes().Path(id), f.Checkpoints().Path(id, LastCheckpoint)} {
			must(b, errors.Join(f.touch(path), os.Truncate(path, 1)))
		}
	}
	for b.Loop() {
		_, err := f.List()
		must(b, err)
	}
}
