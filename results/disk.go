package results

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// disk is every operation that changes a folder, so that tests can fail each in turn.
type disk interface {
	MkdirAll(path string) error
	Create(path string) (syncedFile, error)
	Rename(from, to string) error
	Remove(path string) error // succeeds if there is no such file
	SyncDir(path string) error
}

type syncedFile interface {
	io.WriteCloser
	Sync() error
}

// osDisk leaves permissions to the umask, since groups share run folders.
type osDisk struct{}

func (osDisk) MkdirAll(path string) error             { return os.MkdirAll(path, 0o777) }
func (osDisk) Create(path string) (syncedFile, error) { return os.Create(path) }
func (osDisk) Rename(from, to string) error           { return os.Rename(from, to) }

func (osDisk) Remove(path string) error {
	if err := syscall.Unlink(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return &fs.PathError{Op: "remove", Path: path, Err: err}
	}
	return nil
}

func (osDisk) SyncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	err = dir.Sync()
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = nil // some network filesystems cannot sync a folder
	}
	return errors.Join(err, dir.Close())
}

// publish makes path hold data. After an error or a crash, path is as it was.
// Of racing writers, one wins whole.
func (f *Folder) publish(path string, data []byte) error {
	temporary := f.path(temporaryDir, rand.Text())
	file, err := f.create(temporary)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = f.disk.MkdirAll(filepath.Dir(path))
	}
	if err == nil {
		err = f.disk.Rename(temporary, path)
	}
	if err != nil {
		_ = f.disk.Remove(temporary) // else removeStaleTemporaries will
	}
	return err
}

// publishDurably also waits until the new name would outlast a power cut.
func (f *Folder) publishDurably(path string, data []byte) error {
	if err := f.publish(path, data); err != nil {
		return err
	}
	return f.disk.SyncDir(filepath.Dir(path))
}

// touch makes an empty file.
func (f *Folder) touch(path string) error {
	file, err := f.create(path)
	if err != nil {
		return err
	}
	return file.Close()
}

func (f *Folder) create(path string) (syncedFile, error) {
	if err := f.disk.MkdirAll(filepath.Dir(path)); err != nil {
		return nil, err
	}
	return f.disk.Create(path)
}

// staleAge is far longer than any write, or any skew between nodes' clocks.
const staleAge = 24 * time.Hour

// removeStaleTemporaries clears up after killed writers. What it cannot remove does no harm.
func (f *Folder) removeStaleTemporaries() {
	names, _ := f.names(temporaryDir)
	for _, name := range names {
		path := f.path(temporaryDir, name)
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > staleAge {
			_ = f.disk.Remove(path)
		}
	}
}
