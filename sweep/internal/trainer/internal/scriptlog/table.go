package scriptlog

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// table reads CSV with a row of names first. A Monitor file has a line before
// that, like #{"t_start": 1700000000.5}, and the seconds since then in its column t.
type table struct {
	nameTable
	source  Source
	start   float64
	columns []int32
	clock   int // the column of times, or -1
	lines   int // in the parts so far
}

func newTable(s Source) parser { return &table{source: s, clock: -1} }

func (t *table) parse(part *io.SectionReader, last bool, emit func(scalar)) (taken int64, err error) {
	end := make([]byte, 1)
	_, _ = part.ReadAt(end, part.Size()-1) // an empty part has none
	text, skipped := bufio.NewReaderSize(part, 1<<16), 0
	if t.columns == nil {
		skipped = t.readPreamble(text)
	}
	rows, before := csv.NewReader(text), t.lines
	rows.Comment, rows.TrimLeadingSpace, rows.ReuseRecord, rows.FieldsPerRecord = '#', true, true, -1
	for {
		row, err := rows.Read()
		offset := int64(skipped) + rows.InputOffset()
		unended := offset == part.Size() && end[0] != '\n'
		halfWritten := !last && offset == part.Size() && (unended || errors.Is(err, csv.ErrQuote))
		switch {
		case halfWritten || errors.Is(err, io.EOF):
			return taken, nil
		case err != nil:
			return taken, fmt.Errorf("is not CSV: %w", err)
		case unended && (t.source.Format == Monitor || len(row) < len(t.columns)): // other writers may end no last line
			return taken, errCut
		}
		line, _ := rows.FieldPos(len(row) - 1)
		if t.lines = before + line; len(row) == 1 && strings.TrimSpace(row[0]) == "" {
			continue
		} else if t.columns == nil {
			t.readNames(row, emit)
		} else if err := t.readRow(row, emit); err != nil {
			return taken, err
		}
		taken = offset
	}
}

// readPreamble takes a byte order mark, and looks at the comment after it.
func (t *table) readPreamble(text *bufio.Reader) (skipped int) {
	const mark = "\uFEFF"
	if start, _ := text.Peek(len(mark)); string(start) == mark {
		skipped, _ = text.Discard(len(mark))
	}
	start, _ := text.Peek(text.Size())
	comment, _, _ := bytes.Cut(bytes.TrimPrefix(start, []byte("#")), []byte("\n"))
	var header struct {
		Start float64 `json:"t_start"`
	}
	_ = json.Unmarshal(comment, &header) // without it, times count from the file's own start
	t.start = header.Start
	return skipped
}

func (t *table) readNames(row []string, emit func(scalar)) {
	for i, name := range row {
		name = strings.TrimSpace(name)
		if t.columns = append(t.columns, t.number([]byte(name))); name == "t" && t.source.Format == Monitor {
			t.clock = i
		}
	}
	emit(scalar{time: t.start, name: t.number([]byte(began))})
}

func (t *table) readRow(row []string, emit func(scalar)) (err error) {
	reward, hasEpisodes := t.index[t.source.returnName()]
	if !hasEpisodes {
		return nil // it is some other table
	}
	if len(row) != len(t.columns) {
		return fmt.Errorf("has %d fields in line %d, and %d columns", len(row), t.lines, len(t.columns))
	}
	filled := func(name string) bool {
		i, known := t.index[name]
		return known && strings.TrimSpace(row[slices.Index(t.columns, i)]) != ""
	}
	if t.source.TotalSteps == "" && !filled(t.all[reward]) && filled(t.source.stepsName()) {
		return fmt.Errorf("has a length and no %s in line %d; if %s counts all steps so far, name it with read.total_steps", t.all[reward], t.lines, t.source.stepsName())
	}
	s := scalar{step: int64(t.lines)}
	if t.clock >= 0 {
		if s.time, err = strconv.ParseFloat(row[t.clock], 64); err != nil {
			return fmt.Errorf("has %.40q for a time in line %d", row[t.clock], t.lines)
		}
		s.time += t.start
	}
	for i, cell := range row {
		s.name, cell = t.columns[i], strings.TrimSpace(cell)
		if name := t.all[s.name]; i == t.clock || name == "" || slices.Index(t.columns, s.name) < i {
			continue
		}
		var isNumber bool
		if s.value, isNumber = number(cell); isNumber {
			emit(s)
		} else if (cell != "" || t.source.Format == Monitor) && (s.name == reward || t.all[s.name] == t.source.stepsName()) {
			return fmt.Errorf("has %.40q for %s in line %d, which is no number", cell, t.all[s.name], t.lines)
		}
	}
	return nil
}

func number(cell string) (float64, bool) {
	switch {
	case cell == "":
		return 0, false
	case strings.EqualFold(cell, "true"):
		return 1, true
	case strings.EqualFold(cell, "false"):
		return 0, true
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil
}
