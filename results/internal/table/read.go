package table

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/file"
)

const trailer = 8 // bytes after the footer: its length, and the magic number

var (
	errMissing   = errors.New("values are missing")
	errRowCounts = errors.New("its row counts disagree")
)

// Reader reads a Parquet file that is held in memory, one column at a time.
type Reader struct {
	decoder *file.Reader
	data    []byte
	pages   file.PageReader // of the chunk being read
}

// NewReader reads a file's footer, and checks the rest against its checksum.
func NewReader(data []byte) (_ *Reader, err error) {
	defer recoverTo(&err)
	decoder, err := file.NewParquetReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	r := &Reader{decoder: decoder, data: data}
	body := data[:len(data)-trailer-int(binary.LittleEndian.Uint32(data[len(data)-trailer:]))]
	if want := r.Metadata(checksumKey); want != "" && want != formatChecksum(crc32.ChecksumIEEE(body)) {
		return nil, errChecksum
	}
	var rows int64
	for _, group := range decoder.MetaData().RowGroups {
		rows += group.NumRows
	}
	if rows < 0 || rows != decoder.NumRows() {
		return nil, errRowCounts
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

// AllMetadata returns the entries that [Writer.Close] was given.
func (r *Reader) AllMetadata() map[string]string {
	entries := map[string]string{}
	for _, entry := range r.decoder.MetaData().KeyValueMetadata() {
		entries[entry.Key] = entry.GetValue()
	}
	delete(entries, checksumKey)
	return entries
}

// Rows counts the file's rows.
func (r *Reader) Rows() int { return int(r.decoder.NumRows()) }

func (r *Reader) indexOf(f Field) (int, error) {
	columns := r.decoder.MetaData().Schema
	index := columns.ColumnIndexByName(f.Name)
	if index < 0 || columns.Column(index).PhysicalType() != f.Kind.physical() {
		return 0, fmt.Errorf("column %s is missing or has the wrong type", f.Name)
	}
	return index, nil
}

// First returns the first row of a required column of whole numbers or text. Its
// value opens the column's first page, be that a dictionary or not, so the rest
// needs no decoding.
func (r *Reader) First(f Field) (c Column, err error) {
	defer recoverTo(&err)
	index, err := r.indexOf(f)
	if err != nil {
		return c, err
	}
	if err = r.openPages(0, index); err == nil && !r.pages.Next() {
		err = cmp.Or(r.pages.Err(), errMissing)
	}
	if err != nil {
		return c, fmt.Errorf("column %s: %w", f.Name, err)
	}
	page := slices.Clip(r.pages.Page().Data())
	if f.Kind == Int {
		return Column{Ints: []int64{int64(binary.LittleEndian.Uint64(page))}}, nil
	}
	return Column{Texts: []string{string(page[4:][:binary.LittleEndian.Uint32(page)])}}, nil
}

// Read returns a whole column.
func (r *Reader) Read(f Field) (c Column, err error) {
	defer recoverTo(&err)
	index, err := r.indexOf(f)
	if err != nil {
		return c, err
	}
	c = withRoom(f, r.Rows())
	for group := range r.decoder.NumRowGroups() {
		if err := r.readChunk(group, index, f.Optional, &c); err != nil {
			return c, fmt.Errorf("column %s: %w", f.Name, err)
		}
	}
	return c, nil
}

func (r *Reader) readChunk(group, index int, optional bool, c *Column) error {
	err := r.openPages(group, index)
	if err != nil {
		return err
	}
	about := r.decoder.MetaData()
	chunk := file.NewColumnReader(about.Schema.Column(index), r.pages, memory.DefaultAllocator, r.decoder.BufferPool())
	return decode(chunk, int(about.RowGroups[group].NumRows), optional, c)
}

// decode appends a column chunk's rows to c.
func decode(chunk file.ColumnChunkReader, rows int, optional bool, c *Column) (err error) {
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
		c.Texts = appendTexts(c.Texts, arrays)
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
		return nil, errMissing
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

func appendTexts(texts []string, arrays []parquet.ByteArray) []string {
	texts = slices.Grow(texts, len(arrays))
	var text string // which a run of equal values shares
	for i, array := range arrays {
		if i == 0 || !bytes.Equal(array, arrays[i-1]) {
			text = string(array)
		}
		texts = append(texts, text)
	}
	return texts
}
