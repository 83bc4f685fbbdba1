// Package disk is the one layer through which files are changed.
package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Disk is every operation that changes a folder, so that tests can fail each in turn.
type Disk interface {
	MkdirAll(path string) error
	Create(path string, executable bool) (File, error)
	Rename(from, to string) error
	Link(from, to string) error
	Remove(path string) error // succeeds if there is no such file
	SyncDir(path string) error
}

// File is a file that is being written.
type File interface {
	io.WriteCloser
	Sync() error
}

// OS leaves permissions to the umask, since groups share run folders.
type OS struct{}

func (OS) MkdirAll(path string) error   { return os.MkdirAll(path, 0o777) }
func (OS) Link(from, to string) error   { return os.Link(from, to) }
func (OS) Rename(from, to string) error { return os.Rename(from, to) }

func (OS) Create(path string, executable bool) (File, error) {
	mode := fs.FileMode(0o666)
	if executable {
		mode = 0o777
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
}

func (OS) Remove(path string) error {
	if err := syscall.Unlink(path); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return &fs.PathError{Op: "remove", Path: path, Err: err}
	}
	return nil
}

func (OS) SyncDir(path string) error {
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
