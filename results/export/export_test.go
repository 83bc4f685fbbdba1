package export_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"os"
	"reflect"
	"rlsweep/results"
	"rlsweep/results/export"
	"rlsweep/results/rank"
	. "rlsweep/results/resultstest"
	"slices"
	"strings"
	"testing"

	"rlsweep/results/internal/table"
)

func mixedFolder(t *testing.T) *results.Folder {
	f := NewFolder(t)
	first, result := LanderJob("a", 0, `"reg":0.1,"n":1,"rate":1,"fit":"pooled","on":true,"total_steps":9,"any":5,"w":[1,2]`), ResultOf(1, -2.5)
	first.Label = HostileLabel
	result.Episodes[1].Stats = map[string]float64{"kl": 0.25, "Steps": 7, "+x": 1}
	Must(t, f.Save(first, results.Outputs{}, result))
	Must(t, f.Save(LanderJob("b", 0, `"n":2,"rate":0.5,"any":"auto"`), results.Outputs{}, ResultOf(3)))
	return f
}

func TestExportGivesParametersAndMetricsTypedColumns(t *testing.T) {
	f := mixedFolder(t)
	_, err := export.Table(t.Context(), f, export.Options{To: f.Path("all.parquet")})
	Must(t, err)
	reader, err := table.NewReader([]byte(Contents(t, f)["all.parquet"]))
	Must(t, err)
	all, first, second := []bool{true, true, true}, []bool{true, true, false}, []bool{false, true, false}
	for field, want := range map[table.Field]table.Column{
		{Name: "episode_return", Kind: table.Float}:                   {Floats: []float64{1, -2.5, 3}},
		{Name: "label", Kind: table.Text}:                             {Texts: []string{HostileLabel, HostileLabel, "kernel-q"}},
		{Name: "total_steps", Kind: table.Int}:                        {Ints: []int64{10, 20, 10}},
		{Name: "params.total_steps", Kind: table.Int, Optional: true}: {Ints: []int64{9, 9, 0}, Valid: first},
		{Name: "reg", Kind: table.Float, Optional: true}:              {Floats: []float64{0.1, 0.1, 0}, Valid: first},
		{Name: "n", Kind: table.Int, Optional: true}:                  {Ints: []int64{1, 1, 2}, Valid: all},
		{Name: "rate", Kind: table.Float, Optional: true}:             {Floats: []float64{1, 1, 0.5}, Valid: all},
		{Name: "on", Kind: table.Bool, Optional: true}:                {Bools: first, Valid: first},
		{Name: "any", Kind: table.Text, Optional: true}:               {Texts: []string{"5", "5", "auto"}, Valid: all},
		{Name: "w", Kind: table.Text, Optional: true}:                 {Texts: []string{"[1,2]", "[1,2]", ""}, Valid: first},
		{Name: "kl", Kind: table.Float, Optional: true}:               {Floats: []float64{0, 0.25, 0}, Valid: second},
		{Name: "metrics.Steps", Kind: table.Float, Optional: true}:    {Floats: []float64{0, 7, 0}, Valid: second},
	} {
		if got, err := reader.Read(field); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s = %+v, %v; want %+v", field.Name, got, err, want)
		}
	}
}

func TestCSVKeepsTextAsTextAndNumbersAsNumbers(t *testing.T) {
	f := mixedFolder(t)
	_, err := export.Table(t.Context(), f, export.Options{To: f.Path("new", "ALL.CSV")})
	Must(t, err)
	lines, err := csv.NewReader(strings.NewReader(Contents(t, f)["new/ALL.CSV"])).ReadAll()
	Must(t, err)
	for name, want := range map[string][]string{
		"label":          {"'" + HostileLabel, "'" + HostileLabel, "kernel-q"},
		"episode_return": {"1.0", "-2.5", "3.0"},
		"on":             {"true", "true", ""},
		"'+x":            {"", "1.0", ""},
	} {
		var got []string
		for _, line := range lines[1:] {
			got = append(got, line[slices.Index(lines[0], name)])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s = %q, want %q", name, got, want)
		}
	}
}

func TestAFailedExportKeepsTheEarlierFile(t *testing.T) {
	f := mixedFolder(t)
	Overwrite(t, f.Path("all.csv"), "earlier")
	Overwrite(t, f.Episodes().Path("b-0"), "cut short")
	_, err := export.Table(t.Context(), f, export.Options{To: f.Path("all.csv")})
	if err == nil || !strings.Contains(err.Error(), "b-0.parquet") || Contents(t, f)["all.csv"] != "earlier" {
		t.Errorf("error = %v, and the file holds %q", err, Contents(t, f)["all.csv"])
	}
}

func TestNothingIsWrittenAmongTheJobsFiles(t *testing.T) {
	f := mixedFolder(t)
	Must(t, os.Symlink(f.Path("episodes"), f.Path("link")))
	for _, to := range []string{"episodes/all.parquet", "episodes/deeper/all.csv", "evals/all.parquet", "link/all.csv"} {
		if _, err := export.Table(t.Context(), f, export.Options{To: f.Path(to)}); !errors.Is(err, results.ErrRequest) || exists(f.Path(to)) {
			t.Errorf("exporting to %s: %v", to, err)
		}
	}
}

// parquetWith is a file of another schema.
func parquetWith(t *testing.T, metadata map[string]string) string {
	var file bytes.Buffer
	w := table.NewWriter(&file, []table.Field{{Name: "x"}})
	Must(t, errors.Join(w.Write([]table.Column{{Ints: []int64{1}}}), w.Close(metadata)))
	return file.String()
}

func TestANewerFormatAsksForAnUpgrade(t *testing.T) {
	f := NewFolder(t)
	Must(t, f.Save(LanderJob("a", 0, ""), results.Outputs{}, ResultOf(1)))
	Overwrite(t, f.Episodes().Path("b-0"), parquetWith(t, map[string]string{"sweep.format": "3", "sweep.version": "v9"}))
	_, rankErr := rank.Read(t.Context(), rank.Query{}, f)
	_, exportErr := export.Table(t.Context(), f, export.Options{To: f.Path("all.csv")})
	for _, err := range []error{rankErr, exportErr} {
		if err == nil || !strings.Contains(err.Error(), "b-0.parquet: sweep v9 wrote it in format 3") || !strings.Contains(err.Error(), "upgrade sweep") {
			t.Errorf("error = %v", err)
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
