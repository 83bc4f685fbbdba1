// Package state copies plain data, unexported fields included, to a stream and back,
// bit for bit. It is for snapshots, which are a cache: the stream follows the data's
// layout, and a program whose fields differ refuses it. So when a field's meaning
// changes, rename it. A new field whose zero value means the old behaviour can be
// marked as [Added], and older streams are then still read.
package state

import (
	"errors"
	"io"
)

// ErrLayout says that a stream was written from other fields.
var ErrLayout = errors.New("another version of sweep, or another agent, wrote it")

// Fields lists data to copy. A pointer stands for all that it leads to, which reading
// replaces; shared pointers stay shared, but slices no longer overlap. A slice stands
// for memory of a fixed size, which reading fills in place. An interface within
// the data, as in a rand.Rand, must already hold a pointer of the right type.
type Fields []any

// Write writes the fields' values.
func (f Fields) Write(w io.Writer) error {
	c := &copier{written: map[any]int{}, move: func(b []byte) (err error) {
		_, err = w.Write(b)
		return err
	}}
	return c.all(f)
}

// Read sets the fields to what Write wrote. It takes the stream on trust, but for its
// layout and length. After an error the fields are spoilt.
func (f Fields) Read(r io.Reader) error {
	c := &copier{reading: true, move: func(b []byte) (err error) {
		_, err = io.ReadFull(r, b)
		return err
	}}
	return c.all(f)
}
