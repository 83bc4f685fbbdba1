package code

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"rlsweep/results/disk"
	"rlsweep/sweep/internal/child"
)

// The hook can serve held files only to Python. So if a file that a command or pattern names has
// been edited, the program starts in a mirror of the project: links to all its files and folders,
// but for the edited ones, which are copies from the hold. What the program makes there is moved back.

// Mirror has a command start in a mirror, unless the project will do as it is. All of an attempt's
// programs share one. It gives a [ChangedError] for a file that no mirror can hide.
func (u *Use) Mirror(command *child.Command) error {
	h := u.hold
	top := filepath.Dir(filepath.Dir(h.WorkDir)) // for paths that lead upwards
	for _, root := range h.Roots {
		if within(top, root) {
			top = root
		}
	}
	var edited, keys []string
	for key := range u.named {
		if path, _ := h.path(key); !isSource(key) && h.differs(key) {
			for edited, keys = append(edited, path), append(keys, key); !within(path, top); {
				top = filepath.Dir(top)
			}
		}
	}
	if len(edited) == 0 && !u.mirror {
		return nil
	} else if u.program.Gym { // whose Python outlasts the job
		return ChangedError{slices.Sorted(slices.Values(keys))}
	}
	if !u.mirror {
		u.mirror = true
		u.setCopyDir(u.trace.path+".mirror", strings.TrimSuffix(top, "/"))
		if err := u.reflect(top, append(edited, h.WorkDir)); err != nil {
			return err
		}
	}
	words := command.Args
	command.Args, command.Dir = slices.Clone(words), u.mirrored(h.WorkDir)
	for _, m := range mentions(words) {
		if filepath.IsAbs(m.path) && slices.Contains(edited, filepath.Clean(m.path)) {
			command.Args[m.word] = strings.Replace(words[m.word], m.path, u.mirrored(m.path), 1)
		}
	}
	command.Env = slices.Concat(command.Env, u.copyVariables(), []string{"PWD=" + command.Dir})
	return nil
}

func (u *Use) mirrored(path string) string { return u.copyDir + strings.TrimPrefix(path, u.copiedFrom) }

// reflect mirrors a folder, and the folders under it on the way to the wanted paths.
func (u *Use) reflect(dir string, wanted []string) error {
	if err := os.MkdirAll(u.mirrored(dir), 0o777); err != nil {
		return err
	}
	var err error
	for _, path := range wanted {
		if path == dir || !within(path, dir) {
			continue
		}
		next := filepath.Join(dir, strings.Split(strings.TrimPrefix(path[len(dir):], "/"), "/")[0])
		switch {
		case exists(u.mirrored(next)):
		case next == path && path != u.hold.WorkDir:
			err = cmp.Or(err, u.place(path, dataBytes))
		default:
			err = cmp.Or(err, u.reflect(next, wanted))
		}
	}
	entries, _ := os.ReadDir(dir) // it may have been deleted since
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		err = cmp.Or(err, ignoreExisting(os.Symlink(path, u.mirrored(path))))
	}
	return err
}

// unmirror moves what the program has made in its mirror to where it would have been, and removes the rest.
func (u *Use) unmirror() error {
	clearCopies(u.copyDir, u.copiedFrom, u.hold.hasFile)
	err := filepath.WalkDir(u.copyDir, func(path string, entry fs.DirEntry, err error) error {
		original := u.copiedFrom + strings.TrimPrefix(path, u.copyDir)
		if err != nil || entry.IsDir() {
			return ignoreMissing(err)
		}
		return errors.Join(os.MkdirAll(filepath.Dir(original), 0o777), move(path, original))
	})
	if err != nil {
		return fmt.Errorf("some of what the program wrote is still in %s: %w", u.copyDir, err)
	}
	return os.RemoveAll(u.copyDir)
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func move(from, to string) error {
	err := os.Rename(from, to)
	if !errors.Is(err, syscall.EXDEV) {
		return err
	}
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	return disk.Publish(disk.OS{}, to, disk.Options{}, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
}
