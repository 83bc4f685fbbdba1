// Package table reads and writes flat Parquet files, and keeps the faults of
// the Arrow library from its callers.
package table

import (
	"slices"

	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/schema"
)

// Kind is the type of a column's values.
type Kind int

// The kinds hold int64, float64, bool and string.
const (
	Int Kind = iota
	Float
	Bool
	Text
)

// Field describes a column.
type Field struct {
	Name     string
	Kind     Kind
	Optional bool // it may hold nulls
	Repeats  bool // it has few distinct values, so a dictionary makes it smaller
}

// Column holds one field's values in the slice of its kind. A null takes a place there too.
type Column struct {
	Ints   []int64
	Floats []float64
	Bools  []bool
	Texts  []string
	Valid  []bool // false at each null; used by optional fields alone
}

// withRoom returns an empty column that takes so many rows without being copied.
func withRoom(f Field, rows int) (c Column) {
	if f.Optional {
		c.Valid = make([]bool, 0, rows)
	}
	switch f.Kind {
	case Int:
		c.Ints = make([]int64, 0, rows)
	case Float:
		c.Floats = make([]float64, 0, rows)
	case Bool:
		c.Bools = make([]bool, 0, rows)
	case Text:
		c.Texts = make([]string, 0, rows)
	}
	return c
}

// Append adds an int64, float64, bool or string. Nil adds a null.
func (c *Column) Append(f Field, value any) {
	if f.Optional {
		c.Valid = append(c.Valid, value != nil)
	}
	switch f.Kind {
	case Int:
		c.Ints = appendOrZero(c.Ints, value)
	case Float:
		c.Floats = appendOrZero(c.Floats, value)
	case Bool:
		c.Bools = appendOrZero(c.Bools, value)
	case Text:
		c.Texts = appendOrZero(c.Texts, value)
	}
}

func appendOrZero[T any](values []T, value any) []T {
	var typed T
	if value != nil {
		typed = value.(T)
	}
	return append(values, typed)
}

// Extend adds so many rows from other, repeating them if it has fewer.
func (c *Column) Extend(other *Column, rows int) {
	c.Ints, c.Floats = extend(c.Ints, other.Ints, rows), extend(c.Floats, other.Floats, rows)
	c.Bools, c.Texts = extend(c.Bools, other.Bools, rows), extend(c.Texts, other.Texts, rows)
	c.Valid = extend(c.Valid, other.Valid, rows)
}

func extend[T any](values, more []T, rows int) []T {
	if len(more) == 0 {
		return values
	}
	start := len(values)
	values = slices.Grow(values, rows)[:start+rows]
	for filled := copy(values[start:], more); filled < rows; {
		filled += copy(values[start+filled:], values[start:start+filled])
	}
	return values
}

// Slice returns some rows, in c's own memory.
func (c *Column) Slice(from, to int) *Column {
	return &Column{cut(c.Ints, from, to), cut(c.Floats, from, to), cut(c.Bools, from, to), cut(c.Texts, from, to), cut(c.Valid, from, to)}
}

func cut[T any](values []T, from, to int) []T {
	return values[min(from, len(values)):min(to, len(values))]
}

// Value returns what [Column.Append] was given for a row.
func (c *Column) Value(row int) any {
	switch {
	case c.Null(row):
		return nil
	case c.Ints != nil:
		return c.Ints[row]
	case c.Floats != nil:
		return c.Floats[row]
	case c.Bools != nil:
		return c.Bools[row]
	}
	return c.Texts[row]
}

// Clear drops the rows, and keeps their memory.
func (c *Column) Clear() {
	*c = Column{c.Ints[:0], c.Floats[:0], c.Bools[:0], c.Texts[:0], c.Valid[:0]}
}

// Len counts the rows.
func (c *Column) Len() int { return len(c.Ints) + len(c.Floats) + len(c.Bools) + len(c.Texts) }

// Null reports whether a row has no value.
func (c *Column) Null(row int) bool { return c.Valid != nil && !c.Valid[row] }

func (k Kind) physical() parquet.Type {
	return [...]parquet.Type{
		Int: parquet.Types.Int64, Float: parquet.Types.Double, Bool: parquet.Types.Boolean, Text: parquet.Types.ByteArray,
	}[k]
}

const noFieldID = -1

func (f Field) node() schema.Node {
	repetition := parquet.Repetitions.Required
	if f.Optional {
		repetition = parquet.Repetitions.Optional
	}
	var logical schema.LogicalType = schema.NoLogicalType{}
	if f.Kind == Text {
		logical = schema.StringLogicalType{}
	}
	return schema.Must(schema.NewPrimitiveNodeLogical(f.Name, repetition, logical, f.Kind.physical(), -1, noFieldID))
}
