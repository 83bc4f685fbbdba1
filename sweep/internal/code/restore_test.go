package code

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"rlsweep/results"
)

func TestRestoreWritesNothingOutsideItsFolder(t *testing.T) {
	for key, want := range map[string]string{
		"../lib/a.py": "lib/a.py", "/opt/a.py": "absolute/opt/a.py", "<mine>/a.py": "packages/mine/a.py",
		"a/../../../a.py": "", ".git/hooks/pre-commit": "", "<../..>/a.py": "",
	} {
		dir := writeFiles(t, map[string]string{"run/episodes/0123456789abcdef.parquet": "x"})
		folder, to := results.Open(dir+"/run", ""), dir+"/to"
		digest, err := folder.Code().SaveFile([]byte("text"))
		use := results.CodeUse{JobID: "a", Files: results.CodeFiles{key: {Digest: digest, Held: true}}}
		if err := errors.Join(err, folder.Code().SaveUse(use), folder.Code().SaveGrid(results.StoredGrid{Path: "grid.yaml"}, nil)); err != nil {
			t.Fatal(err)
		}
		_, err = Restore(folder, to)
		if outside, _ := filepath.Glob(dir + "/*.py"); len(outside) > 0 || want != "" && (err != nil || !isFile(filepath.Join(to, want))) {
			t.Errorf("%s: got %v, and %q outside", key, err, outside)
		} else if key[0] != '<' && want == "" && (err == nil || exists(to)) {
			t.Errorf("%s was not refused", key)
		}
	}
}

func TestRestoreSaysWhereToImportAPackageFrom(t *testing.T) {
	dir := writeFiles(t, map[string]string{"run/episodes/0123456789abcdef.parquet": "x"})
	folder := results.Open(dir+"/run", "")
	digest, err := folder.Code().SaveFile([]byte("text"))
	held := results.CodeFile{Digest: digest, Held: true}
	use := results.CodeUse{JobID: "a", Files: results.CodeFiles{"<mine>/src/mine/__init__.py": held, "<mine>/src/mine/a.py": held, "/p/exp/train.py": held}}
	if err := errors.Join(err, folder.Code().SaveUse(use), folder.Code().SaveGrid(results.StoredGrid{Path: "/p/grid.yaml", Dir: "/p/exp"}, nil)); err != nil {
		t.Fatal(err)
	}
	r, err := Restore(folder, dir+"/to")
	if err != nil || !slices.Equal(r.Packages, []string{"packages/mine/src"}) || r.WorkDir != "absolute/p/exp" || r.Grids[0].Path != "../grid.yaml" {
		t.Errorf("got %+v, and %v", r, err)
	}
}
