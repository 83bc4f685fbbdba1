package table

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/apache/arrow/go/v15/parquet/file"
	"github.com/apache/arrow/go/v15/parquet/schema"
)

var errChecksum = errors.New("its contents do not match their checksum")

// Extent is a stretch of a file, with its checksum. By these, a part of a large
// file is read and checked with no need of the rest, or of the footer.
type Extent struct {
	Offset int64  `json:"at"`
	Size   int64  `json:"size"`
	CRC    uint32 `json:"crc"`
}

// Read returns the bytes, having checked them.
func (e Extent) Read(from io.ReaderAt) ([]byte, error) {
	data := make([]byte, e.Size)
	if _, err := from.ReadAt(data, e.Offset); errors.Is(err, io.EOF) {
		return nil, errors.New("it is cut short")
	} else if err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(data) != e.CRC {
		return nil, errChecksum
	}
	return data, nil
}

// Group says where a row group's columns lie, in the order of the fields.
type Group struct {
	Rows   int      `json:"rows"`
	Chunks []Extent `json:"chunks"`
}

// Read returns the column of f, which is the field of that index.
func (g Group) Read(from io.ReaderAt, index int, f Field) (c Column, err error) {
	defer recoverTo(&err)
	data, err := g.Chunks[index].Read(from)
	if err != nil {
		return c, err
	}
	chunk := unread(data)
	pages, err := file.NewPageReader(&chunk, int64(g.Rows), codec, nil, nil)
	if err != nil {
		return c, err
	}
	var levels int16
	if f.Optional {
		levels = 1
	}
	buffers := &sync.Pool{New: func() any { return memory.NewResizableBuffer(memory.DefaultAllocator) }}
	column := schema.NewColumn(f.node().(*schema.PrimitiveNode), levels, 0)
	if err := decode(file.NewColumnReader(column, pages, memory.DefaultAllocator, buffers), g.Rows, f.Optional, &c); err != nil {
		return c, fmt.Errorf("column %s: %w", f.Name, err)
	}
	return c, nil
}

// Append adds bytes that readers of Parquet pass over. No row group may follow them.
func (w *Writer) Append(data []byte) (Extent, error) {
	start := w.pending.Len()
	w.pending.Write(data)
	return w.extentFrom(start), w.flush()
}

// AppendLast is Append for the bytes that [ReadLast] finds. Only Close may follow.
func (w *Writer) AppendLast(data []byte) error {
	extent, err := w.Append(data)
	if err != nil {
		return err
	}
	return binary.Write(&w.pending, binary.LittleEndian, extent)
}

// ReadLast returns what [Writer.AppendLast] was given. Its extent lies just before the footer.
func ReadLast(from io.ReaderAt, size int64) ([]byte, error) {
	var tail struct {
		Footer uint32
		Magic  [4]byte
	}
	var extent Extent
	readBefore := func(end int64, value any) error {
		length := int64(binary.Size(value))
		return binary.Read(io.NewSectionReader(from, max(0, end-length), length), binary.LittleEndian, value)
	}
	if err := readBefore(size, &tail); err != nil || string(tail.Magic[:]) != magic {
		return nil, errors.New("it does not end as Parquet does")
	}
	end := size - trailer - int64(tail.Footer)
	if err := readBefore(end, &extent); err != nil || extent.Offset < 0 || extent.Size < 0 || extent.Offset+extent.Size+int64(binary.Size(extent)) != end {
		return nil, errors.New("its index is not where it belongs")
	}
	return extent.Read(from)
}

// CheckFooter reads a file's footer, as other programs will, and compares its count of rows.
func CheckFooter(from io.ReaderAt, size int64, rows int) (err error) {
	defer recoverTo(&err)
	decoder, err := file.NewParquetReader(io.NewSectionReader(from, 0, size))
	if err == nil && decoder.NumRows() != int64(rows) {
		err = errRowCounts
	}
	return err
}
