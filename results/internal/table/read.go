package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/file"
)

// Reader reads a Parquet file that is held in memory.
type Reader struct {
	decoder *file.Reader
	size    int
}

// NewReader reads a file's footer, and checks the rest against its checksum.
func NewReader(data []byte) (_ *Reader, err error) {
	defer recoverTo(&err)
	decoder, err := file.NewParquetReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	r := &Reader{decoder: decoder, size: len(data)}
	const trailer = 8 // the footer's length and the magic number
	body := data[:len(data)-trailer-int(binary.LittleEndian.Uint32(data[len(data)-trailer:]))]
	if want := r.Metadata(checksumKey); want != "" && want != formatChecksum(crc32.ChecksumIEEE(body)) {
		return nil, errors.New("its contents do not match their checksum")
	}
	var rows int64
	for _, group := range decoder.MetaData().RowGroups {
		rows += group.NumRows
	}
	if rows < 0 || rows != decoder.NumRows() {
		return nil, errors.New("its row counts disagree")
	}
	return r, nil
}

// recoverTo turns Arrow's panics on malformed files into errors.
func recoverTo(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("malformed Parquet: %v", cause)
	}
}

// Metadata returns the footer's value for key, or "".
func (r *Reader) Metadata(key string) string {
	if value := r.decoder.MetaData().KeyValueMetadata().FindValue(key); value != nil {
		return *value
	}
	return ""
}

// Rows counts the file's rows.
func (r *Reader) Rows() int { return int(r.decoder.NumRows()) }

// Read returns a column's first rows.
func (r *Reader) Read(f Field, rows int) (c Column, err error) {
	defer recoverTo(&err)
	index := r.decoder.MetaData().Schema.ColumnIndexByName(f.Name)
	if index < 0 || r.decoder.MetaData().Schema.Column(index).PhysicalType() != f.Kind.physical() {
		return c, fmt.Errorf("column %s is missing or has the wrong type", f.Name)
	}
	for g := 0; rows > 0; g++ {
		group := r.decoder.RowGroup(g)
		n := min(rows, int(group.NumRows()))
		if err := r.readChunk(group, index, n, f.Optional, &c); err != nil {
			return c, fmt.Errorf("column %s: %w", f.Name, err)
		}
		rows -= n
	}
	return c, nil
}

func (r *Reader) readChunk(group *file.RowGroupReader, index, rows int, optional bool, c *Column) error {
	// Arrow allocates whatever size the footer claims.
	if about, err := group.MetaData().ColumnChunk(index); err != nil || about.TotalCompressedSize() > int64(r.size) {
		return errors.New("it lies outside the file")
	}
	chunk, err := group.Column(index)
	if err != nil {
		return err
	}
	var levels []int16
	if optional {
		levels = make([]int16, rows)
	}
	switch chunk := chunk.(type) {
	case *file.Int64ColumnChunkReader:
		c.Ints, err = readValues(chunk, c.Ints, rows, levels)
	case *file.Float64ColumnChunkReader:
		c.Floats, err = readValues(chunk, c.Floats, rows, levels)
	case *file.BooleanColumnChunkReader:
		c.Bools, err = readValues(chunk, c.Bools, rows, levels)
	case *file.ByteArrayColumnChunkReader:
		var arrays []parquet.ByteArray
		arrays, err = readValues(chunk, nil, rows, levels)
		c.Texts = append(c.Texts, texts(arrays)...)
	}
	c.Valid = slices.Grow(c.Valid, len(levels))
	for _, level := range levels {
		c.Valid = append(c.Valid, level == 1)
	}
	return err
}

type batchReader[T any] interface {
	ReadBatch(rows int64, values []T, definitions, repetitions []int16) (int64, int, error)
}

// readValues appends rows to before, and fills levels, if any, with 0 at each null.
func readValues[T any](chunk batchReader[T], before []T, rows int, levels []int16) ([]T, error) {
	all := append(before, make([]T, rows)...)
	values := all[len(before):]
	read, present, err := chunk.ReadBatch(int64(rows), values, levels, nil)
	if err != nil {
		return nil, err
	}
	if int(read) != rows || levels == nil && present != rows {
		return nil, errors.New("values are missing")
	}
	// The values come packed at the front.
	for row := rows - 1; row >= present; row-- {
		if levels[row] == 1 {
			present--
			values[row], values[present] = values[present], values[row]
		}
	}
	return all, nil
}

func texts(arrays []parquet.ByteArray) []string {
	all := make([]string, len(arrays))
	for i, array := range arrays {
		all[i] = string(array)
	}
	return all
}
