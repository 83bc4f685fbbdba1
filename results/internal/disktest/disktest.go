// Package disktest has a disk that fails on demand.
package disktest

import (
	"errors"
	"syscall"

	"rlsweep/results/disk"
)

// Faulty fails one operation as a full disk would. If it Kills, so does every later one.
// The zero value fails none. It skips the syncs, which would take most of a test's time.
type Faulty struct {
	FailAt, Count int
	Kills         bool
}

func (d *Faulty) do(operation func() error) error {
	if d.Count++; d.Count == d.FailAt || d.Kills && d.Count > d.FailAt {
		return syscall.ENOSPC
	}
	return operation()
}

func (d *Faulty) MkdirAll(path string) error {
	return d.do(func() error { return disk.OS{}.MkdirAll(path) })
}

func (d *Faulty) Rename(from, to string) error {
	return d.do(func() error { return disk.OS{}.Rename(from, to) })
}

func (d *Faulty) Link(from, to string) error {
	return d.do(func() error { return disk.OS{}.Link(from, to) })
}

func (d *Faulty) Remove(path string) error {
	return d.do(func() error { return disk.OS{}.Remove(path) })
}

func (d *Faulty) SyncDir(string) error { return d.do(func() error { return nil }) }

func (d *Faulty) Create(path string, executable bool) (disk.File, error) {
	file := &faultyFile{disk: d}
	return file, d.do(func() (err error) {
		file.file, err = disk.OS{}.Create(path, executable)
		return err
	})
}

type faultyFile struct {
	disk *Faulty
	file disk.File
}

// Write gets half-way before it can fail.
func (f *faultyFile) Write(data []byte) (int, error) {
	half, err := f.file.Write(data[:len(data)/2])
	return len(data), errors.Join(err, f.disk.do(func() error {
		_, err := f.file.Write(data[half:])
		return err
	}))
}

func (f *faultyFile) Sync() error { return f.disk.do(func() error { return nil }) }

func (f *faultyFile) Close() error {
	return errors.Join(f.file.Close(), f.disk.do(func() error { return nil }))
}
