package state

import (
	"fmt"
	"reflect"
	"unsafe"
)

// copier walks data in one order for writing and for reading.
type copier struct {
	reading bool
	edition edition
	move    func([]byte) error // writes these bytes, or fills them
	err     error              // the first, after which nothing moves

	// The pointers met so far.
	written map[any]int
	read    []reflect.Value
}

// absent is the length or number of a nil slice, map or pointer.
const absent = -1

func (c *copier) all(fields Fields) error {
	c.agreeOnEdition(fields)
	for _, field := range c.edition.entries(fields) {
		if v := reflect.ValueOf(field); v.Kind() == reflect.Slice {
			c.expect(v.Len())
			c.elements(v)
		} else {
			c.value(v.Elem())
		}
	}
	return c.err
}

// agreeOnEdition writes the fields' layout, or finds the edition that has the one it reads.
func (c *copier) agreeOnEdition(fields Fields) {
	current := whole.layout(fields)
	stored := c.number(current)
	switch {
	case c.err != nil || stored == current:
	case stored == original.layout(fields):
		c.edition = original
	default:
		c.err = ErrLayout
	}
}

func (c *copier) memory(start unsafe.Pointer, size uintptr) {
	if c.err == nil {
		c.err = c.move(unsafe.Slice((*byte)(start), size))
	}
}

// number writes n, or reads a number in its place.
func (c *copier) number(n int) int {
	if c.memory(unsafe.Pointer(&n), unsafe.Sizeof(n)); c.err != nil {
		return absent
	}
	return n
}

func (c *copier) expect(n int) {
	if c.number(n) != n && c.err == nil {
		c.err = ErrLayout
	}
}

// length is number for a slice or map. On reading it leaves v nil.
func (c *copier) length(v reflect.Value) int {
	if c.reading {
		v.SetZero()
	}
	if v.IsNil() {
		return c.number(absent)
	}
	return c.number(v.Len())
}

// value copies an addressable value.
func (c *copier) value(v reflect.Value) {
	address := unsafe.Pointer(v.UnsafeAddr())
	v = reflect.NewAt(v.Type(), address).Elem() // which may be set, exported or not
	switch kind := v.Kind(); {
	case kind <= reflect.Complex128:
		c.memory(address, v.Type().Size())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if c.edition == whole || c.edition.holds(v.Type().Field(i)) {
				c.value(v.Field(i))
			}
		}
	case kind == reflect.Array:
		c.elements(v.Slice(0, v.Len()))
	case kind == reflect.Slice:
		if n := c.length(v); c.reading && n != absent {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		c.elements(v)
	case kind == reflect.String:
		text := []byte(v.String())
		if c.value(reflect.ValueOf(&text).Elem()); c.reading {
			v.SetString(string(text))
		}
	case kind == reflect.Map:
		c.entries(v)
	case kind == reflect.Pointer:
		c.pointer(v)
	case kind == reflect.Interface:
		c.value(v.Elem().Elem())
	default:
		panic(fmt.Sprintf("state: %v is not data", v.Type()))
	}
}

func (c *copier) elements(slice reflect.Value) {
	if element := slice.Type().Elem(); flat(element) {
		c.memory(slice.UnsafePointer(), uintptr(slice.Len())*element.Size())
		return
	}
	for i := range slice.Len() {
		c.value(slice.Index(i))
	}
}

// flat reports whether a type is all numbers, so that its bytes are its value.
func flat(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return t.Kind() <= reflect.Complex128
	}
	for i := range t.NumField() {
		if !flat(t.Field(i).Type) {
			return false
		}
	}
	return true
}

func (c *copier) entries(m reflect.Value) {
	n := c.length(m)
	if c.reading && n != absent {
		m.Set(reflect.MakeMapWithSize(m.Type(), n))
	}
	for next := m.MapRange(); n > 0; n-- {
		key, value := reflect.New(m.Type().Key()).Elem(), reflect.New(m.Type().Elem()).Elem()
		if !c.reading && next.Next() {
			key.SetIterKey(next)
			value.SetIterValue(next)
		}
		c.value(key)
		if c.value(value); c.reading {
			m.SetMapIndex(key, value)
		}
	}
}

// pointer copies a pointer's number, and the first time what it leads to.
func (c *copier) pointer(p reflect.Value) {
	if c.reading {
		c.readPointer(p)
	} else if number, met := c.written[p.Interface()]; met {
		c.number(number)
	} else if p.IsNil() {
		c.number(absent)
	} else {
		c.written[p.Interface()] = c.number(len(c.written))
		c.value(p.Elem())
	}
}

func (c *copier) readPointer(p reflect.Value) {
	switch number := c.number(0); {
	case number == absent:
		p.SetZero()
	case number < len(c.read):
		p.Set(c.read[number])
	default:
		if p.IsNil() {
			p.Set(reflect.New(p.Type().Elem()))
		}
		c.read = append(c.read, p.Elem().Addr())
		c.value(p.Elem())
	}
}
