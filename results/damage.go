package results

import (
	"errors"
	"fmt"
	"io/fs"
)

// UnreadableError says that a file of the folder could not be read, and what to do.
type UnreadableError struct {
	Path string
	error
}

func (e UnreadableError) Unwrap() error { return e.error }

// Unreadable makes an [UnreadableError] of an error from reading a file.
func (f *Folder) Unreadable(path string, err error) error {
	var ofSystem *fs.PathError
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrNewerFormat):
		err = fmt.Errorf("%s: %w", path, err)
	case !errors.As(err, &ofSystem):
		err = fmt.Errorf("cannot read %s: %w; `sweep status --verify` on %s tells what to do", path, err, f.dir)
	}
	return UnreadableError{path, err}
}

// damage describes a file that a reader passes over.
func damage(path string, err error) string {
	if ofSystem, ok := errors.AsType[*fs.PathError](err); ok {
		err = ofSystem.Err
	}
	return fmt.Sprintf("%s: %v", path, err)
}
