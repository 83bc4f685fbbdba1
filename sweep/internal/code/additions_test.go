package code

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"rlsweep/results"
)

func TestOnlyWhatPeopleAddIsHidden(t *testing.T) {
	dir, traces := realPath(t.TempDir()), t.TempDir()
	write := func(path, text string) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	write(dir+"/logs/old.txt", "")
	h := &Hold{code: results.Open(t.TempDir(), "").Code(), manifest: manifest{places: places{WorkDir: dir}}}
	h.listFolders()
	for name, text := range map[string]string{
		"override.yaml": "a", "agents/new.py": "a", "model.pt": "\x00", "unpacked/labels.txt": "a", "unpacked/image": "\x00",
		"manual/monitor.csv": "a", "logs/new.txt": "a", "logs/by-compiled-code.txt": "a",
	} {
		write(filepath.Join(dir, name), text)
	}
	write(traces+"/running"+traceExt, "write 0 0  "+dir+"/logs/new.txt\x00") // a job that has yet to share this
	want := map[string]bool{
		dir + "/override.yaml": true, dir + "/agents": true, dir + "/model.pt": false, dir + "/unpacked": false,
		dir + "/manual": false, dir + "/logs/new.txt": false, dir + "/logs/by-compiled-code.txt": false,
	}
	if got := h.additions(traces); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
