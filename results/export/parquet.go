package export

import (
	"io"

	"rlsweep/results/internal/table"
)

// groupCells bounds the memory that a row group takes while it is gathered.
const groupCells = 1 << 20

type parquetWriter struct {
	out      *table.Writer
	metadata map[string]string
	group    []table.Column
	rows     int
}

// newParquet writes a Parquet file with metadata in its footer.
func newParquet(out io.Writer, fields []table.Field, metadata map[string]string) blockWriter {
	return &parquetWriter{out: table.NewWriter(out, fields), metadata: metadata, group: make([]table.Column, len(fields))}
}

func (w *parquetWriter) Prepare(b block) func() error {
	return func() error { return w.write(b) }
}

func (w *parquetWriter) write(b block) error {
	if w.rows*len(w.group) >= groupCells {
		if err := w.flush(); err != nil {
			return err
		}
	}
	for i := range b.Columns {
		w.group[i].Extend(&b.Columns[i], b.Rows)
	}
	w.rows += b.Rows
	return nil
}

func (w *parquetWriter) Close() error {
	if err := w.flush(); err != nil {
		return err
	}
	return w.out.Close(w.metadata)
}

func (w *parquetWriter) flush() error {
	err := w.out.Write(w.group)
	for i := range w.group {
		w.group[i].Clear()
	}
	w.rows = 0
	return err
}
