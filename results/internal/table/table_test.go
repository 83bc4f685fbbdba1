package table

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func written(field Field, groups ...Column) (*Reader, error) {
	var file bytes.Buffer
	w := NewWriter(&file, []Field{field})
	for _, group := range groups {
		if err := w.Write([]Column{group}); err != nil {
			return nil, err
		}
	}
	if err := w.Close(nil); err != nil {
		return nil, err
	}
	return NewReader(file.Bytes())
}

func roundTrip(field Field, groups ...Column) (Column, error) {
	r, err := written(field, groups...)
	if err != nil {
		return Column{}, err
	}
	return r.Read(field)
}

func TestFirstIsTheFirstRow(t *testing.T) {
	values := map[Kind]*rapid.Generator[any]{Int: rapid.Int64().AsAny(), Text: rapid.String().AsAny()}
	rapid.Check(t, func(t *rapid.T) {
		field := Field{Name: "x", Kind: rapid.SampledFrom([]Kind{Int, Text}).Draw(t, "kind"), Repeats: rapid.Bool().Draw(t, "repeats")}
		rows := rapid.SliceOfN(values[field.Kind], 1, 10).Draw(t, "rows")
		var all, want Column
		for _, v := range rows {
			all.Append(field, v)
		}
		want.Append(field, rows[0])
		r, err := written(field, all)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := r.First(field); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("read %+v, %v; want %+v", got, err, want)
		}
	})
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
