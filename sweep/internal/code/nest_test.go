package code

import (
	"os"
	"path/filepath"
	"testing"
)

func TestASuspendedRunKeepsItsJobsFolder(t *testing.T) {
	jobs := t.TempDir()
	dir := JobDir{filepath.Join(jobs, "id"), "training"}
	if err := os.Mkdir(dir.Path, 0o777); err != nil {
		t.Fatal(err)
	}
	top, err := dir.nest("/home/me/exp", nil)
	if err != nil {
		t.Fatal(err)
	}
	unlock, _ := lock(top)
	if abandoned := Nested(jobs); len(abandoned) > 0 {
		t.Errorf("%v is in use", abandoned)
	}
	unlock()
	if abandoned := Nested(jobs); len(abandoned) != 1 || abandoned[0] != dir {
		t.Errorf("got %v once its run has died", abandoned)
	}
}

func TestAKillWhileAFolderIsMovedLosesNothing(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, moment := range []string{"between the two renames", "between them, and the folder is made anew", "before or after both"} {
		dir := JobDir{filepath.Join(t.TempDir(), "id"), "training"}
		checkpoint := filepath.Join(dir.Path, "model.pt")
		must(os.Mkdir(dir.Path, 0o777))
		must(os.WriteFile(checkpoint, []byte("weights"), 0o666))
		top, err := dir.nest("/home/me/exp", nil)
		must(err)
		must(os.Rename(dir.Path, filepath.Join(top, parkedLink)))
		switch moment {
		case "between them, and the folder is made anew":
			must(os.Mkdir(dir.Path, 0o777))
		case "before or after both":
			must(os.Rename(filepath.Join(top, "home/me/exp"), dir.Path))
		}

		_, err = dir.nest("/home/me/exp", nil)
		must(err)
		dir.Clear()
		if kept, _ := os.ReadFile(checkpoint); string(kept) != "weights" || exists(top) {
			t.Errorf("%s: the checkpoint holds %q, and the tree is left: %v", moment, kept, exists(top))
		}
	}
}
