package scriptlog

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// table reads CSV as programs and spreadsheets write it. Its header is any line that has
// the return's name, and that line also tells what parts the fields. So a title may come
// before it, it may be NumPy's "# return,steps", and it may come again further down.
//
// A Monitor file has a line like #{"t_start": 1700000000.5}, and the seconds since then in its column t.
type table struct {
	nameTable
	source    Source
	start     float64
	delimiter rune
	columns   []int32 // nil until the header; -1 for one that is not read
	clock     int     // the column of times, or -1
	lines     int
	endsInCR  bool // the header's line had a carriage return for its end, and no line feed
}

func newTable(s Source) parser { return &table{source: s, clock: -1} }

var delimiters = []rune{',', ';', '\t', '|', ' '}

func (t *table) parse(part []byte, last bool, emit func(scalar)) (taken int, err error) {
	for taken < len(part) {
		line, ended := t.nextRecord(part[taken:], last)
		if !ended && !last {
			break
		}
		t.lines += max(1, bytes.Count(line, []byte("\n")))
		text := strings.Trim(strings.TrimPrefix(string(line), "\uFEFF"), " \r\n")
		if t.columns == nil {
			t.endsInCR = bytes.HasSuffix(line, []byte("\r"))
		}
		if err := t.readLine(text, ended, emit); err != nil {
			return taken, err
		}
		taken += len(line)
	}
	return taken, nil
}

// nextRecord returns a line, or several if a quoted field spans them. A carriage return ends
// a row only if one has ended the header, since pasting tables together leaves some within rows.
func (t *table) nextRecord(text []byte, last bool) (record []byte, ended bool) {
	quoted := false
	for i, c := range text {
		switch {
		case c == '\n' && !quoted:
			return text[:i+1], true
		case c == '\r' && !quoted && (t.endsInCR || t.columns == nil):
			// Only what follows tells whether it is half of a line's end.
			if rest := bytes.TrimLeft(text[i:], "\r"); len(rest) > 0 && rest[0] != '\n' || len(rest) == 0 && (last || t.endsInCR) {
				return text[:i+1], true
			}
		case c == '"' && t.columns != nil && text[0] != '#':
			quoted = !quoted && (i == 0 || strings.ContainsRune(`" `+string(t.delimiter), rune(text[i-1])))
		}
	}
	return text, false
}

func split(line string, delimiter rune) (fields []string) {
	switch {
	case delimiter == ' ':
		return strings.Fields(line)
	case strings.Contains(line, `"`):
		reader := csv.NewReader(strings.NewReader(line))
		reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = delimiter, true, delimiter != '\t'
		fields, _ = reader.Read() // with lazy quotes, any line is sound
	default:
		fields = strings.Split(line, string(delimiter))
	}
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	return fields
}

func (t *table) readLine(line string, ended bool, emit func(scalar)) error {
	if strings.TrimSpace(line) == "" {
		return nil
	}
	bare, isComment := strings.CutPrefix(line, "#")
	var opening struct {
		Start float64 `json:"t_start"`
	}
	if isComment && json.Unmarshal([]byte(bare), &opening) == nil {
		t.start = opening.Start
		return nil
	}
	if t.columns == nil && t.source.Format == Monitor && startsWithNumber(line) { // it was appended to while empty
		t.readHeader("r,l,t", emit)
	}
	if t.columns == nil {
		if !t.readHeader(bare, emit) && !isComment && len(t.all) <= 1 {
			t.noteNames(line)
		}
		return nil
	}
	fault := t.readRow(line, ended, emit)
	if fault == nil || t.readHeader(bare, emit) || isComment {
		return nil
	}
	return fault
}

func startsWithNumber(line string) bool {
	_, is := number(split(line, ',')[0])
	return is
}

// noteNames takes a line for the header of a table that has no return, for the sake of a message.
func (t *table) noteNames(line string) {
	most := func(a, b rune) int { return len(split(line, a)) - len(split(line, b)) }
	for _, name := range split(line, slices.MaxFunc(delimiters[:len(delimiters)-1], most)) {
		t.number([]byte(name))
	}
}

// readHeader reports whether the line has the return's name, in any letter case.
func (t *table) readHeader(line string, emit func(scalar)) bool {
	reward, length := t.source.returnName(), t.source.stepsName()
	for _, delimiter := range delimiters {
		names := split(line, delimiter)
		respell(names, reward)
		respell(names, length)
		// Any title might have the word, so with spaces the length's name must be there too.
		if !slices.Contains(names, reward) || (delimiter == ' ' || len(names) == 1) && !slices.Contains(names, length) {
			continue
		}
		t.delimiter, t.columns, t.clock = delimiter, nil, -1
		for i, name := range names {
			column := t.number([]byte(name))
			if name == "t" && t.source.Format == Monitor {
				t.clock = i
			}
			if i == t.clock || name == "" || slices.Contains(t.columns, column) {
				column = -1
			}
			t.columns = append(t.columns, column)
		}
		emit(scalar{time: t.start, name: t.number([]byte(began))})
		return true
	}
	return false
}

func respell(names []string, wanted string) {
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }); i >= 0 && !slices.Contains(names, wanted) {
		names[i] = wanted
	}
}

// readRow emits all of a row, or nothing.
func (t *table) readRow(line string, ended bool, emit func(scalar)) error {
	row := split(line, t.delimiter)
	if spaced := strings.Fields(line); len(row) == 1 && len(spaced) == len(t.columns) { // as numpy.savetxt writes, whatever its header
		row = spaced
	}
	for len(row) > len(t.columns) && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	if len(row) < len(t.columns) && !ended {
		return errCut
	} else if len(row) != len(t.columns) {
		return fmt.Errorf("has %d fields in line %d, and %d columns", len(row), t.lines, len(t.columns))
	}
	for i, cell := range row {
		if t.columns[i] >= 0 && marksEvaluation(t.all[t.columns[i]], cell) {
			return nil
		}
	}
	at := scalar{row: int64(t.lines)}
	if t.clock >= 0 {
		seconds, ok := t.value(row[t.clock])
		if !ok {
			return fmt.Errorf("has %.40q for a time in line %d", row[t.clock], t.lines)
		}
		at.time = t.start + seconds
	}
	if err := t.checkEpisode(row); err != nil {
		return err
	}
	for i, cell := range row {
		var isNumber bool
		if at.value, isNumber = t.value(cell); isNumber && t.columns[i] >= 0 {
			at.name = t.columns[i]
			emit(at)
		}
	}
	return nil
}

var thousands = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)

// checkEpisode refuses a return or length that is not plainly a number.
func (t *table) checkEpisode(row []string) error {
	reward, length := t.source.returnName(), t.source.stepsName()
	cell := func(name string) string {
		if i, known := t.index[name]; known && slices.Contains(t.columns, i) {
			return row[slices.Index(t.columns, i)]
		}
		return ""
	}
	for _, name := range []string{reward, length} {
		if _, isNumber := t.value(cell(name)); !isNumber && (cell(name) != "" || t.source.Format == Monitor) {
			return fmt.Errorf("has %.40q for %s in line %d, which is no number", cell(name), name, t.lines)
		}
	}
	switch count := cell(length); {
	case t.source.TotalSteps == "" && cell(reward) == "" && count != "":
		return fmt.Errorf("has a length and no %s in line %d; if %s counts all steps so far, name it with read.total_steps", reward, t.lines, length)
	case (t.delimiter == ';' || strings.Contains(count, ",")) && thousands.MatchString(count):
		return fmt.Errorf("has %s for %s in line %d, which may be thousands or decimals; write it in plain digits", count, length, t.lines)
	}
	return nil
}

// value takes a decimal comma too, where commas do not part the fields.
func (t *table) value(cell string) (float64, bool) {
	if t.delimiter != ',' {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	return number(cell)
}
