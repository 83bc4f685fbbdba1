package state

import (
	"fmt"
	"hash/fnv"
	"io"
	"reflect"
	"strings"
)

// edition says which fields a stream holds.
type edition int

const (
	whole    edition = iota
	original         // without the fields that are tagged `state:"added"` or wrapped in [Added]
)

// Added wraps an entry of [Fields] that older streams lack. Reading those leaves it as it is.
// The tag `state:"added"` does the same for a field of a struct that is not all numbers.
type Added struct{ Field any }

// entries returns those of the fields that the edition holds.
func (e edition) entries(fields Fields) (held Fields) {
	for _, field := range fields {
		if added, ok := field.(Added); !ok {
			held = append(held, field)
		} else if e == whole {
			held = append(held, added.Field)
		}
	}
	return held
}

func (e edition) holds(field reflect.StructField) bool {
	return e == whole || field.Tag.Get("state") != "added"
}

// layout is a digest of the fields' types, down to their own fields' names.
func (e edition) layout(fields Fields) int {
	var text strings.Builder
	seen := map[reflect.Type]bool{}
	for _, field := range e.entries(fields) {
		e.describe(&text, reflect.TypeOf(field), seen)
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, text.String())
	return int(hash.Sum64())
}

func (e edition) describe(w io.Writer, t reflect.Type, seen map[reflect.Type]bool) {
	fmt.Fprint(w, t, e.size(t), ";")
	if seen[t] {
		return
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		e.describe(w, t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if e.holds(field) {
				fmt.Fprint(w, field.Name, ":")
				e.describe(w, field.Type, seen)
			}
		}
	}
}

// size is the memory that a type takes with the edition's fields alone.
func (e edition) size(t reflect.Type) uintptr {
	if t.Kind() != reflect.Struct {
		return t.Size()
	}
	var size uintptr
	for field := range t.Fields() {
		if e.holds(field) {
			size = roundUp(size, field.Type.Align()) + e.size(field.Type)
		}
	}
	return roundUp(size, t.Align())
}

func roundUp(size uintptr, unit int) uintptr {
	return (size + uintptr(unit) - 1) / uintptr(unit) * uintptr(unit)
}
