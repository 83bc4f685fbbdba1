// Package npz reads and writes NumPy archives of numbers and texts, which numpy.load opens
// without pickle.
//
// An archive is a zip file with one .npy member for each named array, and a text is an array
// that holds one string. A [Writer] keeps its first error, and returns it from Close.
package npz

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"rlsweep/rl"

	"codeberg.org/sbinet/npyio/npy"
)

// Writer makes an uncompressed archive, as numpy.savez does. Close returns the first error.
type Writer struct {
	archive *zip.Writer
	err     error
}

// NewWriter starts an archive.
func NewWriter(w io.Writer) *Writer { return &Writer{archive: zip.NewWriter(w)} }

// Text adds an array of no dimensions that holds one string.
func (w *Writer) Text(name, text string) {
	runes := []rune(text)
	w.add(name, fmt.Sprintf("<U%d", len(runes)), nil, runes)
}

// Wholes adds a vector of integers.
func (w *Writer) Wholes(name string, values []int64) { w.add(name, "<i8", []int{len(values)}, values) }

// Array adds an array of real numbers.
func (w *Writer) Array(a rl.Array) {
	switch {
	case size(a.Shape) != len(a.Values):
		w.err = cmp.Or(w.err, fmt.Errorf("array %s has shape %v but %d values", a.Name, a.Shape, len(a.Values)))
	case a.Float32:
		w.add(a.Name, "<f4", a.Shape, convert[float32](a.Values))
	default:
		w.add(a.Name, "<f8", a.Shape, a.Values)
	}
}

// Close ends the archive.
func (w *Writer) Close() error { return cmp.Or(w.err, w.archive.Close()) }

func (w *Writer) add(name, dtype string, shape []int, values any) {
	if w.err == nil {
		w.err = writeEntry(w.archive, name, dtype, shape, values)
	}
}

// writeEntry makes the header itself, since npyio cannot be given a shape.
func writeEntry(archive *zip.Writer, name, dtype string, shape []int, values any) error {
	var sizes strings.Builder
	for _, n := range shape {
		fmt.Fprintf(&sizes, "%d,", n)
	}
	const magic, lengthSize, alignment = "\x93NUMPY\x01\x00", 2, 64
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, sizes.String())
	header += strings.Repeat(" ", alignment-1-(len(magic)+lengthSize+len(header))%alignment) + "\n"
	start := append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(header))), header...)

	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store})
	if err != nil {
		return err
	}
	if _, err := entry.Write(start); err != nil {
		return err
	}
	return binary.Write(entry, binary.LittleEndian, values)
}

// Read returns the texts and real arrays of an archive, having checked every entry's checksum.
func Read(data []byte) (texts map[string]string, arrays []rl.Array, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, nil, err
	}
	texts = map[string]string{}
	for _, entry := range archive.File {
		name := strings.TrimSuffix(entry.Name, ".npy")
		header, body, err := readEntry(entry)
		if err != nil {
			return nil, nil, fmt.Errorf("array %s: %w", name, err)
		}
		a := rl.Array{Name: name, Shape: header.Descr.Shape}
		switch dtype := strings.Trim(header.Descr.Type, "'"); {
		case strings.HasPrefix(dtype, "<U"):
			texts[name] = string(decode[rune](body))
			continue
		case dtype == "<f4":
			a.Values, a.Float32 = convert[float64](decode[float32](body)), true
		case dtype == "<f8":
			a.Values = decode[float64](body)
		}
		if header.Descr.Fortran || size(a.Shape) != len(a.Values) {
			return nil, nil, fmt.Errorf("array %s is not a whole row-major array of float32 or float64", name)
		}
		arrays = append(arrays, a)
	}
	return texts, arrays, nil
}

func readEntry(entry *zip.File) (npy.Header, []byte, error) {
	contents, err := entry.Open()
	if err != nil {
		return npy.Header{}, nil, err
	}
	var whole bytes.Buffer
	if _, err := whole.ReadFrom(contents); err != nil {
		return npy.Header{}, nil, err
	}
	reader, err := npy.NewReader(&whole)
	if err != nil {
		return npy.Header{}, nil, err
	}
	return reader.Header, whole.Bytes(), contents.Close()
}

type number interface {
	byte | int32 | int64 | float32 | float64
}

func decode[T number](data []byte) []T {
	values := make([]T, len(data)/binary.Size(T(0)))
	_, _ = binary.Decode(data, binary.LittleEndian, values) // cannot fail: values is cut to fit
	return values
}

func convert[To, From number](values []From) []To {
	converted := make([]To, len(values))
	for i, v := range values {
		converted[i] = To(v)
	}
	return converted
}

func size(shape []int) int {
	n := 1
	for _, length := range shape {
		n *= length
	}
	return n
}
