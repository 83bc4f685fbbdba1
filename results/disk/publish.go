package disk

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Options say how [Publish] writes. With the zero value the file is plain, is
// written beside its place, is synced, and replaces any that was there.
type Options struct {
	TempDir    string // where to write it until it is whole; on another filesystem, that costs a copy
	Executable bool
	KeepFirst  bool // a file that is there already stays, so racing writers all go on to read the same one
	Unsynced   bool // for a file that a crash makes worthless anyway
	Durable    bool // also wait until the new name would outlast a power cut
}

// temporaryPrefix hides a file from pandas, Arrow and the shell's patterns.
const temporaryPrefix = ".sweep-tmp-"

// TemporaryName makes a name that [IsTemporary] knows.
func TemporaryName(unique string) string { return temporaryPrefix + unique }

// IsTemporary tells the name of a file that is being written, or was when its writer died.
func IsTemporary(name string) bool { return strings.HasPrefix(name, temporaryPrefix) }

// Bytes is the content of a file that is held in memory.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Publish makes path hold what content writes, which is streamed, and makes the
// folders above it. After an error or a crash, path is as it was, or whole. Of
// racing writers, one wins whole.
func Publish(d Disk, path string, o Options, content func(io.Writer) error) error {
	dir := filepath.Dir(path)
	temporary := filepath.Join(cmp.Or(o.TempDir, dir), TemporaryName(rand.Text()))
	err := write(d, temporary, o, content)
	if err == nil && o.TempDir != "" {
		err = d.MkdirAll(dir)
	}
	if err == nil {
		err = place(d, temporary, path, o)
	}
	if errors.Is(err, syscall.EXDEV) && o.TempDir != "" {
		o.TempDir = ""
		return errors.Join(Publish(d, path, o, copyOf(temporary)), d.Remove(temporary))
	}
	if err != nil {
		_ = d.Remove(temporary) // what stays is hidden
		return err
	}
	if o.KeepFirst {
		err = d.Remove(temporary)
	}
	if err == nil && o.Durable {
		err = d.SyncDir(dir)
	}
	return err
}

func write(d Disk, path string, o Options, content func(io.Writer) error) error {
	if err := d.MkdirAll(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := d.Create(path, o.Executable)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err = content(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil && !o.Unsynced {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

func place(d Disk, temporary, path string, o Options) error {
	if !o.KeepFirst {
		return d.Rename(temporary, path)
	}
	if err := d.Link(temporary, path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func copyOf(path string) func(io.Writer) error {
	return func(w io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		_, err = io.Copy(w, file)
		return errors.Join(err, file.Close())
	}
}
