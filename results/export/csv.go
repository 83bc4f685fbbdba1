package export

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"sync"

	"rlsweep/results/internal/table"
)

// csvWriter formats the cells that a job repeats only once, which encoding/csv cannot.
type csvWriter struct {
	out    io.Writer
	fields []table.Field
	spare  sync.Pool // of *[]byte, whose lines have been written
}

// newCSV writes UTF-8 with a header line. A null is an empty cell.
func newCSV(out io.Writer, fields []table.Field) (blockWriter, error) {
	var header []byte
	for _, f := range fields {
		header = append(appendText(header, f.Name), ',')
	}
	header[len(header)-1] = '\n'
	_, err := out.Write(header)
	return &csvWriter{out: out, fields: fields, spare: sync.Pool{New: func() any { return new([]byte) }}}, err
}

func (w *csvWriter) Prepare(b block) func() error {
	lines := w.spare.Get().(*[]byte)
	*lines = w.appendLines((*lines)[:0], b)
	return func() error {
		defer w.spare.Put(lines)
		_, err := w.out.Write(*lines)
		return err
	}
}

func (w *csvWriter) Close() error { return nil }

func (w *csvWriter) appendLines(lines []byte, b block) []byte {
	repeated := make([][]byte, len(w.fields))
	for i, f := range w.fields {
		if b.Columns[i].Len() == 1 {
			repeated[i] = append(appendCell(nil, f.Kind, &b.Columns[i], 0), ',')
		}
	}
	for row := range b.Rows {
		for i, f := range w.fields {
			if repeated[i] != nil {
				lines = append(lines, repeated[i]...)
			} else {
				lines = append(appendCell(lines, f.Kind, &b.Columns[i], row), ',')
			}
		}
		lines[len(lines)-1] = '\n'
	}
	return lines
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
