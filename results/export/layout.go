package export

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"rlsweep/param"
	"rlsweep/results/internal/table"
)

// block is one job's rows. A column of one value has it in every row.
type block struct {
	Rows    int
	Columns []table.Column
}

// blockWriter writes blocks as one table.
type blockWriter interface {
	// Prepare may be called concurrently. What it returns adds the block to the
	// table, and is called one at a time.
	Prepare(block) (write func() error)
	Close() error
}

// layout learns the table's columns. Call Fields once all is added, and then block.
type layout struct {
	stored     []table.Field
	paramKinds map[string]table.Kind
	metricKeys map[string]bool

	fields []table.Field
	keys   []string // for each field, its name in the job's own file or JSON
	roles  []role
}

type role int

const (
	storedRole role = iota
	paramRole
	metricRole
)

// newLayout starts from the fields of the jobs' own files.
func newLayout(stored []table.Field) *layout {
	return &layout{stored: stored, paramKinds: map[string]table.Kind{}, metricKeys: map[string]bool{}}
}

// AddParams gives each parameter the narrowest type that holds all its values.
func (l *layout) AddParams(params param.Object) {
	for _, p := range params {
		if hasStoredColumn(p.Key) || isNull(p) {
			continue
		}
		kind := kindOf(p)
		if before, seen := l.paramKinds[p.Key]; seen && before != kind {
			if numeric(before) && numeric(kind) {
				kind = table.Float
			} else {
				kind = table.Text
			}
		}
		l.paramKinds[p.Key] = kind
	}
}

func hasStoredColumn(key string) bool {
	return slices.Contains([]string{"env", "agent", "reg", "gamma", "max_nystrom", "capacity"}, key)
}

func isNull(p param.Member) bool { return string(p.Value) == "null" }

func numeric(kind table.Kind) bool { return kind == table.Int || kind == table.Float }

func kindOf(p param.Member) table.Kind {
	if _, err := strconv.ParseInt(string(p.Value), 10, 64); err == nil {
		return table.Int
	}
	if _, ok := p.Number(); ok {
		return table.Float
	}
	if value := string(p.Value); value == "true" || value == "false" {
		return table.Bool
	}
	return table.Text
}

// AddMetrics makes a column of each key.
func (l *layout) AddMetrics(keys []string) {
	for _, key := range keys {
		l.metricKeys[key] = true
	}
}

// Fields settles the columns: parameters stand where "params" stood, and metrics where "metrics" did.
func (l *layout) Fields() []table.Field {
	// Names that differ only in case are one name to DuckDB.
	taken := map[string]bool{"": true}
	for _, f := range l.stored {
		taken[f.Name] = true
	}
	addUnder := func(prefix, key string, f table.Field, r role) {
		for f.Name = key; taken[strings.ToLower(f.Name)]; {
			f.Name = prefix + f.Name
		}
		taken[strings.ToLower(f.Name)] = true
		l.add(key, f, r)
	}
	for _, f := range l.stored {
		switch f.Name {
		case "params":
			for _, key := range slices.Sorted(maps.Keys(l.paramKinds)) {
				addUnder("params.", key, table.Field{Kind: l.paramKinds[key], Optional: true, Repeats: true}, paramRole)
			}
		case "metrics":
			for _, key := range slices.Sorted(maps.Keys(l.metricKeys)) {
				addUnder("metrics.", key, table.Field{Kind: table.Float, Optional: true}, metricRole)
			}
		default:
			l.add(f.Name, f, storedRole)
		}
	}
	return l.fields
}

func (l *layout) add(key string, f table.Field, r role) {
	l.fields, l.keys, l.roles = append(l.fields, f), append(l.keys, key), append(l.roles, r)
}

// block lays out a job's rows, given a way to read its stored columns.
func (l *layout) Block(rows int, params param.Object, metricKeys []string, read func(name string) table.Column) (block, error) {
	metrics, err := parseMetrics(read("metrics"), metricKeys)
	block := block{rows, make([]table.Column, len(l.fields))}
	for i, f := range l.fields {
		switch key := l.keys[i]; l.roles[i] {
		case storedRole:
			block.Columns[i] = read(key)
		case paramRole:
			block.Columns[i].Append(f, paramValue(params, key, f.Kind))
		case metricRole:
			if block.Columns[i] = metrics[key]; block.Columns[i].Valid == nil {
				block.Columns[i].Append(f, nil)
			}
		}
	}
	return block, err
}

func paramValue(params param.Object, key string, kind table.Kind) any {
	p, ok := params.Get(key)
	if !ok || isNull(p) {
		return nil
	}
	switch kind {
	case table.Int:
		whole, _ := strconv.ParseInt(string(p.Value), 10, 64) // kindOf has parsed it
		return whole
	case table.Float:
		number, _ := p.Number()
		return number
	case table.Bool:
		return p.Text() == "true"
	}
	return p.Text()
}
