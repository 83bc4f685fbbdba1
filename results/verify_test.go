package results

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rlsweep/results/internal/table"
)

func overwrite(t *testing.T, path, data string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(data), 0o666))
}

// parquetWith is a file of another schema.
func parquetWith(t *testing.T, metadata map[string]string) string {
	var file bytes.Buffer
	w := table.NewWriter(&file, []table.Field{{Name: "x"}})
	must(t, errors.Join(w.Write([]table.Column{{Ints: []int64{1}}}), w.Close(metadata)))
	return file.String()
}

func TestVerifyNamesEachBadFileAndChangesNothing(t *testing.T) {
	f := newFolder(t)
	for seed := range int64(3) {
		must(t, saveWith(f, testJob("a", seed, ""), allOutputs))
	}
	must(t, f.Failures().SaveDiverged(testJob("b", 0, ""), errors.New("diverged"), resultOf(1)))
	sound := contents(t, f)
	flipped := func(path string) string {
		data := []byte(sound[path])
		data[len(data)/5] ^= 1
		return string(data)
	}
	must(t, os.Remove(f.Checkpoints().Path("a-2", LastCheckpoint)))
	want := map[string]string{"checkpoints/a-2/params.npz": "missing"}
	for _, c := range []struct{ path, data, problem string }{
		{"episodes/a-0.parquet", sound["episodes/a-0.parquet"][:500], "damaged"},
		{"episodes/a-1.parquet", flipped("episodes/a-1.parquet"), "damaged"},
		{"episodes/copy.parquet", sound["episodes/a-2.parquet"], "foreign: it belongs to job a-2"},
		{"episodes/mine.parquet", parquetWith(t, nil), "foreign"},
		{"episodes/newer.parquet", parquetWith(t, map[string]string{formatKey: "3", versionKey: "v9"}), "sweep v9 wrote it in format 3"},
		{"episodes/.DS_Store", "x", "foreign"},
		{"evals/a-0.parquet", "", "damaged"},
		{"evals/a-1.parquet", sound["episodes/a-1.parquet"], "damaged: column after_episode"},
		{"checkpoints/a-0/params2.npz", flipped("checkpoints/a-0/params2.npz"), "damaged"},
		{"checkpoints/a-1/notes.txt", "x", "foreign"},
		{"checkpoints/stray", "x", "foreign"},
		{"state/diverged/b-0.json", "{", "damaged"},
	} {
		overwrite(t, f.Path(c.path), c.data)
		want[c.path] = c.problem
	}
	before := contents(t, f)
	faults, err := f.Verify(t.Context())
	must(t, err)
	for _, fault := range faults {
		path, _ := filepath.Rel(f.dir, fault.Path)
		if problem, ok := want[path]; !ok || !strings.HasPrefix(fault.Problem, problem) || fault.Remedy == "" {
			t.Errorf("%+v, want the problem %q", fault, problem)
		}
		delete(want, path)
	}
	if len(want) > 0 || !maps.Equal(before, contents(t, f)) {
		t.Errorf("Verify missed %v, or changed a file", want)
	}
}

func TestNoDamagedByteCausesAPanicOrOtherReturns(t *testing.T) {
	f, job := newFolder(t), testJob("a", 0, "")
	must(t, saveWith(f, job, Outputs{}))
	sound := contents(t, f)["episodes/a-0.parquet"]
	for i := 0; i < len(sound); i += 7 {
		data := []byte(sound)
		data[i] ^= 1 << (i % 8)
		overwrite(t, f.Episodes().Path(job.ID), string(data))
		if readWhole(f.Episodes().Path(job.ID), job.ID, episodeColumns) != nil {
			continue
		}
		if returns, err := f.Episodes().Returns(job.ID); err != nil || len(returns) != 4 || returns[3] != 250 {
			t.Errorf("byte %d: the file passes, but gives %v, %v", i, returns, err)
		}
	}
}
