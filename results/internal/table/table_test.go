package table

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func roundTrip(field Field, groups ...Column) (Column, error) {
	var file bytes.Buffer
	w := NewWriter(&file, []Field{field})
	for _, group := range groups {
		if err := w.Write([]Column{group}); err != nil {
			return Column{}, err
		}
	}
	closeErr := w.Close(nil)
	r, err := NewReader(file.Bytes())
	if err := errors.Join(closeErr, err); err != nil {
		return Column{}, err
	}
	return r.Read(field, r.Rows())
}

func TestColumnsReadBackAsWritten(t *testing.T) {
	values := map[Kind]*rapid.Generator[any]{
		Int: rapid.Int64().AsAny(), Float: rapid.Float64().AsAny(), Bool: rapid.Bool().AsAny(), Text: rapid.String().AsAny(),
	}
	rapid.Check(t, func(t *rapid.T) {
		field := Field{"x", Kind(rapid.IntRange(0, 3).Draw(t, "kind")), rapid.Bool().Draw(t, "optional"), rapid.Bool().Draw(t, "repeats")}
		value := values[field.Kind]
		if field.Optional {
			value = rapid.OneOf(value, rapid.Just[any](nil))
		}
		var want Column
		groups := make([]Column, rapid.IntRange(1, 3).Draw(t, "groups"))
		for i := range groups {
			for _, v := range rapid.SliceOfN(value, 1, 40).Draw(t, "values") {
				for range rapid.IntRange(1, 3).Draw(t, "times") {
					groups[i].Append(field, v)
					want.Append(field, v)
				}
			}
		}
		if got, err := roundTrip(field, groups...); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("read %+v, %v; want %+v", got, err, want)
		}
	})
}

func TestLongColumnsReadBackAsWritten(t *testing.T) {
	const rows = 300_001
	for kind, value := range map[Kind]func(int) any{
		Float: func(i int) any { return float64(i) },
		Bool:  func(i int) any { return i%7 < 3 },
		Text:  func(i int) any { return strings.Repeat("x", i%23) },
	} {
		field := Field{Name: "x", Kind: kind, Optional: true}
		var want Column
		for i := range rows {
			if i%5 == 0 {
				want.Append(field, nil)
			} else {
				want.Append(field, value(i))
			}
		}
		if got, err := roundTrip(field, want); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("kind %d reads back differently: %v", kind, err)
		}
	}
}
