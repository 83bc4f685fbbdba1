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
