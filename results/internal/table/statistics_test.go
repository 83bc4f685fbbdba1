package table

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/apache/arrow/go/v15/parquet/file"
	"pgregory.net/rapid"
)

func TestStatisticsAreTrueOrAbsent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		field := Field{Name: "x", Kind: Int, Optional: true, Repeats: rapid.Bool().Draw(t, "repeats")}
		var column Column
		var present []int64
		for _, value := range rapid.SliceOfN(rapid.Ptr(rapid.Int64Range(-3, 3), true), 1, 12).Draw(t, "rows") {
			if value == nil {
				column.Append(field, nil)
			} else {
				column.Append(field, *value)
				present = append(present, *value)
			}
		}
		r, err := written(field, column)
		if err != nil {
			t.Fatal(err)
		}
		stats := r.decoder.MetaData().RowGroups[0].Columns[0].MetaData.Statistics
		if stats.IsSetDistinctCount() || stats.GetNullCount() != int64(len(column.Ints)-len(present)) {
			t.Fatalf("the column claims %v", stats)
		}
		whole := func(bytes []byte) int64 { return int64(binary.LittleEndian.Uint64(bytes)) }
		if stats.IsSetMinValue() != (present != nil) || present != nil && (whole(stats.MinValue) != slices.Min(present) || whole(stats.MaxValue) != slices.Max(present)) {
			t.Fatalf("the column claims %v", stats)
		}
		if err := r.openPages(0, 0); err != nil {
			t.Fatal(err)
		}
		for r.pages.Next() {
			if page, ok := r.pages.Page().(file.DataPage); ok && page.Statistics().HasDistinctCount {
				t.Fatalf("a page claims %v", page.Statistics())
			}
		}
	})
}
