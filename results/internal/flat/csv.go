package flat

import (
	"bytes"
	"io"
	"strconv"
	"strings"

	"rlsweep/results/internal/table"
)

// csvWriter formats the cells that a job repeats only once, which encoding/csv cannot.
type csvWriter struct {
	out    io.Writer
	fields []table.Field
	lines  []byte
}

// NewCSV writes UTF-8 with a header line. A null is an empty cell.
func NewCSV(out io.Writer, fields []table.Field) Writer {
	w := &csvWriter{out: out, fields: fields}
	for _, f := range fields {
		w.lines = append(appendText(w.lines, f.Name), ',')
	}
	w.lines[len(w.lines)-1] = '\n'
	return w
}

func (w *csvWriter) Write(b Block) error {
	const flushAt = 1 << 20
	repeated := make([][]byte, len(w.fields))
	for i, f := range w.fields {
		if b.Columns[i].Len() == 1 {
			repeated[i] = append(appendCell(nil, f.Kind, &b.Columns[i], 0), ',')
		}
	}
	for row := range b.Rows {
		for i, f := range w.fields {
			if repeated[i] != nil {
				w.lines = append(w.lines, repeated[i]...)
			} else {
				w.lines = append(appendCell(w.lines, f.Kind, &b.Columns[i], row), ',')
			}
		}
		if w.lines[len(w.lines)-1] = '\n'; len(w.lines) >= flushAt {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *csvWriter) Close() error { return w.flush() }

func (w *csvWriter) flush() error {
	_, err := w.out.Write(w.lines)
	w.lines = w.lines[:0]
	return err
}

func appendCell(line []byte, kind table.Kind, c *table.Column, row int) []byte {
	switch {
	case c.Null(row):
		return line
	case kind == table.Int:
		return strconv.AppendInt(line, c.Ints[row], 10)
	case kind == table.Bool:
		return strconv.AppendBool(line, c.Bools[row])
	case kind == table.Text:
		return appendText(line, c.Texts[row])
	}
	start := len(line)
	line = strconv.AppendFloat(line, c.Floats[row], 'g', -1, 64)
	// Readers guess types from the first rows, which may all be whole.
	if bytes.IndexByte(line[start:], '.') < 0 && bytes.IndexByte(line[start:], 'e') < 0 {
		line = append(line, ".0"...)
	}
	return line
}

// appendText quotes text, and puts an apostrophe before what a spreadsheet would run as a formula.
func appendText(line []byte, text string) []byte {
	line = append(line, '"')
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
		line = append(line, '\'')
	}
	return append(append(line, strings.ReplaceAll(text, `"`, `""`)...), '"')
}
