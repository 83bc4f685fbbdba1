package sweep

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rlsweep/results"
	"rlsweep/results/export"
	"rlsweep/results/rank"
	"rlsweep/rl/rltest"
)

// damageGrid leaves a plan, receipts, a rung with its decision, and a diverged job under state/.
const damageGrid = `
seeds: 1
params: {env: Count, agent: [echo, faulty], episodes: 4, eval_episodes: 1, fault: diverge, from_seed: 0}
halving: {min_episodes: 2, factor: 2}
`

var damages = map[string]func(path string) error{
	"missing": func(string) error { return nil },
	"empty":   func(path string) error { return os.WriteFile(path, nil, 0o666) },
	"garbled": func(path string) error { return os.WriteFile(path, []byte("\x1f\x8b{PAR1"), 0o666) },
	"folder":  func(path string) error { return os.Mkdir(path, 0o777) },
}

func TestNoDamageBlocksVerifyOrOutlastsItsRemedy(t *testing.T) {
	root := t.TempDir()
	grid, sound, dir := filepath.Join(root, "grid.yaml"), filepath.Join(root, "sound"), filepath.Join(root, "run")
	check := func(what string, errs ...error) {
		t.Helper()
		if err := errors.Join(errs...); err != nil {
			t.Fatalf("%s: %v", what, err)
		}
	}
	check("the grid", os.WriteFile(grid, []byte(damageGrid), 0o666))
	p, err := Load(grid, Catalog{Agents: rltest.Agents(), Envs: rltest.Envs()}, LoadOptions{Dir: dir})
	check("loading", err)
	check("the first run", p.Run(t.Context(), RunOptions{}), os.Rename(dir, sound))
	paths := []string{"state/failed", "state/diverged", "state/slurm", "state/logs", "state/running"}
	check("walking", fs.WalkDir(os.DirFS(sound), ".", func(path string, _ fs.DirEntry, err error) error {
		if path != "." {
			paths = append(paths, path)
		}
		return err
	}))
	if !slices.ContainsFunc(paths, func(path string) bool { return strings.Contains(path, "diverged/") }) {
		t.Fatalf("no job diverged: %v", paths)
	}

	faults := func(what string) []results.Fault {
		ofGrid, gridErr := p.Status(t.Context())
		ofFolder, err := FolderStatus(t.Context(), dir)
		check(what, gridErr, err)
		check(what, ofGrid.Verify(t.Context()), ofFolder.Verify(t.Context()))
		return ofFolder.Faults
	}
	for _, path := range paths {
		for kind, damage := range damages {
			if info, err := os.Stat(filepath.Join(sound, path)); kind != "empty" && (err != nil || info.IsDir() && kind != "missing") {
				continue // one kind of file in a folder's place will do
			}
			what, target := kind+" "+path, filepath.Join(dir, path)
			check(what, os.RemoveAll(dir), os.CopyFS(dir, os.DirFS(sound)), os.RemoveAll(target), damage(target))
			if strings.HasPrefix(path, "state") {
				folder := results.Open(dir, "")
				ranking, err := rank.Read(t.Context(), rank.Query{}, folder)
				_, exportErr := export.Table(t.Context(), folder, export.Options{To: filepath.Join(root, "all.csv")})
				check(what, err, exportErr)
				if text := ranking.Text(0); !strings.Contains(text, "config") {
					t.Errorf("%s: the ranking is %q", what, text)
				}
			}
			for _, fault := range faults(what) {
				if fault.Problem == "missing" {
					fault.Path = filepath.Dir(fault.Path)
				}
				check(what, os.RemoveAll(fault.Path))
			}
			check(what+", mended", p.Run(t.Context(), RunOptions{}))
			if left := faults(what); len(left) > 0 {
				t.Errorf("%s: the remedies leave %+v", what, left)
			}
		}
	}
}
