package npz

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
)

// Numbers returns the values of each array in another program's archive, in row-major order.
// It passes over those that are no plain numbers, such as a ragged list that NumPy has pickled.
func Numbers(data []byte) (map[string][]float64, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	arrays := map[string][]float64{}
	for _, entry := range archive.File {
		name := strings.TrimSuffix(entry.Name, ".npy")
		header, body, err := readEntry(entry)
		if err != nil {
			return nil, fmt.Errorf("array %s: %w", name, err)
		}
		switch strings.Trim(header.Descr.Type, "'") {
		case "<f8":
			arrays[name] = decode[float64](body)
		case "<f4":
			arrays[name] = convert[float64](decode[float32](body))
		case "<i8":
			arrays[name] = convert[float64](decode[int64](body))
		case "<i4":
			arrays[name] = convert[float64](decode[int32](body))
		case "|b1":
			arrays[name] = convert[float64](body)
		}
		if header.Descr.Fortran || size(header.Descr.Shape) != len(arrays[name]) {
			delete(arrays, name)
		}
	}
	return arrays, nil
}
