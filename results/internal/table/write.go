package table

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/compress"
	"github.com/apache/arrow/go/v15/parquet/file"
	"github.com/apache/arrow/go/v15/parquet/metadata"
	"github.com/apache/arrow/go/v15/parquet/schema"
)

// checksumKey holds the CRC-32 of all bytes before the footer, since Arrow
// neither writes nor checks Parquet's own page checksums.
const checksumKey = "sweep.crc32"

const magic = "PAR1"

var codec = compress.Codecs.Snappy

// Writer writes a Parquet file, one row group at a time.
type Writer struct {
	fields  []Field
	encoder *file.Writer
	// Arrow panics on some failed writes and drops others, so it only ever writes to memory.
	pending  bytes.Buffer
	out      io.Writer
	written  int64
	checksum uint32
}

// NewWriter starts a file with the given columns.
func NewWriter(out io.Writer, fields []Field) *Writer {
	options := []parquet.WriterProperty{
		parquet.WithCompression(codec), parquet.WithDictionaryDefault(false),
		// One page to a column chunk: Arrow's reader overwrites a page's texts with the next page.
		parquet.WithDataPageSize(math.MaxInt32), parquet.WithDictionaryPageSizeLimit(math.MaxInt32),
		parquet.WithBatchSize(math.MaxInt32), // or its buffers grow by many copies
	}
	nodes := make(schema.FieldList, len(fields))
	for i, f := range fields {
		nodes[i] = f.node()
		// The least and greatest text would be stored four times over.
		options = append(options, parquet.WithDictionaryFor(f.Name, f.Repeats), parquet.WithStatsFor(f.Name, f.Kind != Text))
	}
	root := schema.MustGroup(schema.NewGroupNode("schema", parquet.Repetitions.Required, nodes, noFieldID))
	w := &Writer{fields: fields, out: out}
	w.encoder = file.NewParquetWriter(&w.pending, root, file.WithWriterProps(parquet.NewWriterProperties(options...)))
	return w
}

// Write adds a row group, with a column for each field. It refuses numbers that
// are not finite: Parquet's statistics skip NaN, which makes readers' filters wrong.
func (w *Writer) Write(columns []Column) error {
	_, err := w.WriteGroup(columns)
	return err
}

// WriteGroup is Write that tells where the columns went.
func (w *Writer) WriteGroup(columns []Column) (Group, error) {
	group, placed := w.encoder.AppendRowGroup(), Group{Rows: columns[0].Len()}
	for i, f := range w.fields {
		start := w.pending.Len()
		chunk, err := group.NextColumn()
		if err == nil {
			if stats := chunk.PageStatistics(); stats != nil {
				stats.Reset() // see dropDistinctCounts
			}
			err = writeColumn(chunk, f, &columns[i])
		}
		if err == nil {
			err = chunk.Close()
		}
		if err != nil {
			return Group{}, fmt.Errorf("column %s: %w", f.Name, err)
		}
		placed.Chunks = append(placed.Chunks, w.extentFrom(start))
	}
	if err := group.Close(); err != nil {
		return Group{}, err
	}
	return placed, w.flush()
}

// extentFrom is that of the pending bytes from start on.
func (w *Writer) extentFrom(start int) Extent {
	data := w.pending.Bytes()[start:]
	return Extent{w.written + int64(start), int64(len(data)), crc32.ChecksumIEEE(data)}
}

// Close writes the footer, with these entries as its metadata.
func (w *Writer) Close(entries map[string]string) error {
	if err := w.flush(); err != nil {
		return err
	}
	all := map[string]string{checksumKey: formatChecksum(w.checksum)}
	maps.Copy(all, entries)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if err := w.encoder.AppendKeyValueMetadata(key, all[key]); err != nil {
			return err
		}
	}
	if err := w.encoder.Close(); err != nil {
		return err
	}
	if err := dropDistinctCounts(&w.pending); err != nil {
		return err
	}
	return w.flush()
}

// dropDistinctCounts rewrites a footer. Arrow counts no distinct values, yet its
// new statistics claim that there are 0, which misleads query planners.
func dropDistinctCounts(footer *bytes.Buffer) error {
	about, err := metadata.NewFileMetaData(footer.Bytes()[:footer.Len()-trailer], nil)
	if err != nil {
		return err
	}
	for _, group := range about.RowGroups {
		for _, chunk := range group.Columns {
			if stats := chunk.MetaData.Statistics; stats != nil {
				stats.DistinctCount = nil
			}
		}
	}
	footer.Reset()
	size, err := about.WriteTo(footer, nil)
	footer.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(size)), magic...))
	return err
}

func (w *Writer) flush() error {
	w.checksum = crc32.Update(w.checksum, crc32.IEEETable, w.pending.Bytes())
	n, err := w.pending.WriteTo(w.out)
	w.written += n
	return err
}

func formatChecksum(sum uint32) string { return strconv.FormatUint(uint64(sum), 16) }
