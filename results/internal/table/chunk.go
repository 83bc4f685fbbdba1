package table

import (
	"fmt"
	"math"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/file"
)

// batchWriter takes the values that are not null, and for an optional field a
// level for each row: 1 for a value and 0 for a null.
type batchWriter[T any] func(values []T, levels, repetitions []int16) (int64, error)

func writeColumn(chunk file.ColumnChunkWriter, f Field, c *Column) error {
	switch chunk := chunk.(type) {
	case *file.Int64ColumnChunkWriter:
		return writeValues(chunk, chunk.WriteBatch, f, c.Ints, c.Valid)
	case *file.Float64ColumnChunkWriter:
		if i := slices.IndexFunc(c.Floats, func(v float64) bool { return !(math.Abs(v) <= math.MaxFloat64) }); i >= 0 {
			return fmt.Errorf("row %d is %v, which cannot be stored", i, c.Floats[i])
		}
		return writeValues(chunk, chunk.WriteBatch, f, c.Floats, c.Valid)
	case *file.BooleanColumnChunkWriter:
		return writeRows(chunk.WriteBatch, c.Bools, c.Valid) // Parquet has no dictionary of these
	}
	return writeValues(chunk, func(texts []string, levels, _ []int16) (int64, error) {
		arrays := make([]parquet.ByteArray, len(texts))
		for i, text := range texts {
			arrays[i] = parquet.ByteArray(text)
		}
		return chunk.(*file.ByteArrayColumnChunkWriter).WriteBatch(arrays, levels, nil)
	}, f, c.Texts, c.Valid)
}

func writeValues[T comparable](chunk file.ColumnChunkWriter, write batchWriter[T], f Field, values []T, valid []bool) error {
	if f.Repeats {
		return writeRuns(chunk, write, values, valid)
	}
	return writeRows(write, values, valid)
}

func writeRows[T any](write batchWriter[T], values []T, valid []bool) error {
	present := values
	if slices.Contains(valid, false) {
		present = nil
		for i, v := range values {
			if valid[i] {
				present = append(present, v)
			}
		}
	}
	_, err := write(present, levelsOf(valid), nil)
	return err
}

func levelsOf(valid []bool) []int16 {
	if len(valid) == 0 {
		return nil
	}
	levels := make([]int16, len(valid))
	for i, present := range valid {
		if present {
			levels[i] = 1
		}
	}
	return levels
}

// writeRuns gives Arrow only the first of a run of equal values, and the rest by
// their place in the dictionary. It would allocate for each and hash it.
func writeRuns[T comparable](chunk file.ColumnChunkWriter, write batchWriter[T], values []T, valid []bool) error {
	dictionary := chunk.CurrentEncoder().(interface{ NumEntries() int })
	places := map[T]int32{}
	validity := func(from, to int) []bool { return cut(valid, from, to) }
	for start, end := 0, 0; start < len(values); start = end {
		for end = start + 1; end < len(values) && values[end] == values[start] && (valid == nil || valid[end] == valid[start]); {
			end++
		}
		if valid != nil && !valid[start] {
			if err := writeRows(write, values[start:end], valid[start:end]); err != nil {
				return err
			}
			continue
		}
		entries := dictionary.NumEntries()
		if err := writeRows(write, values[start:start+1], validity(start, start+1)); err != nil {
			return err
		}
		if dictionary.NumEntries() > entries {
			places[values[start]] = int32(entries)
		}
		if err := chunk.WriteDictIndices(repeated(places[values[start]], end-start-1), levelsOf(validity(start+1, end)), nil); err != nil {
			return err
		}
	}
	return nil
}

func repeated(place int32, n int) arrow.Array {
	places := memory.NewBufferBytes(arrow.Int32Traits.CastToBytes(slices.Repeat([]int32{place}, n)))
	return array.NewInt32Data(array.NewData(arrow.PrimitiveTypes.Int32, n, []*memory.Buffer{nil, places}, nil, 0, 0))
}
