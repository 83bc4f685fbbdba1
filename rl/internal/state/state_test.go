package state

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"testing"
)

type sample struct {
	name          string
	empty, absent []float32
	pairs         []struct {
		on bool
		x  float64
	}
	rows        [][2]int
	figures     map[string]float64
	first, same *sample
}

func written(t *testing.T, fields Fields) *bytes.Buffer {
	var stream bytes.Buffer
	if err := fields.Write(&stream); err != nil {
		t.Fatal(err)
	}
	return &stream
}

func TestDataComesBackAsItWas(t *testing.T) {
	inner := &sample{name: "inner", rows: [][2]int{{1, 2}, {3, 4}}}
	before := sample{empty: []float32{}, figures: map[string]float64{"a": 0.1, "": -2}, first: inner, same: inner}
	before.pairs = append(before.pairs, struct {
		on bool
		x  float64
	}{true, 1e-320})
	source := rand.New(rand.NewPCG(1, 2))
	source.Uint64()
	stream := written(t, Fields{&before, []int{5, 6}, source})

	after, memory, twin := sample{name: "old", absent: []float32{1}}, make([]int, 3), rand.New(rand.NewPCG(0, 0))
	if err := (Fields{&after, memory[1:], twin}).Read(stream); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(after, before) || after.first != after.same || after.first == inner {
		t.Errorf("got %+v, want %+v", after, before)
	}
	if memory[2] != 6 || twin.Uint64() != source.Uint64() {
		t.Errorf("the slice %v or the generator was not filled in place", memory)
	}
}

func TestOtherFieldsAndCutStreamsAreRefused(t *testing.T) {
	fields := Fields{&struct{ a int }{}, []int{1}, &sample{name: "x", first: &sample{}}}
	for _, other := range []Fields{{&struct{ b int }{}, fields[1], fields[2]}, {fields[0], []int{1, 2}, fields[2]}} {
		if err := other.Read(written(t, fields)); !errors.Is(err, ErrLayout) {
			t.Errorf("got %v, want another layout", err)
		}
	}
	whole := written(t, fields).Bytes()
	for n := range whole {
		if fields.Read(bytes.NewReader(whole[:n])) == nil {
			t.Errorf("%d of %d bytes were enough", n, len(whole))
		}
	}
}

func TestAStreamFromBeforeFieldsWereAddedIsRead(t *testing.T) {
	var stream *bytes.Buffer
	{
		type step struct {
			ended bool
			name  string
			last  bool
		}
		stream = written(t, Fields{&[]step{{true, "a", true}}, []int{7}})
	}
	type step struct {
		ended bool
		mask  []bool `state:"added"`
		name  string
		last  bool
	}
	var steps []step
	numbers, more := []int{0}, 3
	if err := (Fields{&steps, Added{&more}, numbers}).Read(stream); err != nil {
		t.Fatal(err)
	}
	if want := []step{{true, nil, "a", true}}; !reflect.DeepEqual(steps, want) || numbers[0] != 7 || more != 3 {
		t.Errorf("read %v, %v and %v", steps, numbers, more)
	}
}
