package code

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// A program that starts in its job's folder finds copies of the project's small files there,
// so it can read them by relative paths, and cannot overwrite the user's own.
//
// A larger file is a link that leads nowhere. It shows in listings, the hook has Python read the
// real one, and a write goes to a new file of the job's.
const (
	mostCopiedBytes, mostCopies = 64 << 20, 5000 // beyond the held files
	mostEntries                 = 2000           // a folder with more is data
	mostNamedBytes              = 64 << 20
	standInSuffix               = ".written-by-job"
)

// copyTime is the date of every copy, so that one which is untouched is known even after a kill.
var copyTime = time.Unix(1_000_000_000, 0)

// IsUntouchedCopy reports whether a file in a job's folder is just what was put there.
func IsUntouchedCopy(info fs.FileInfo) bool { return info.ModTime().Equal(copyTime) }

// Fill puts the copies into a job's folder. It returns the command's words as they must be there,
// and the variables that the hook needs. isLog tells old logs, which are left out; all calls
// with one logKind must tell the same.
func (u *Use) Fill(dir string, words []string, logKind string, isLog func(path string) bool) (moved, variables []string, err error) {
	h := u.hold
	dir = realPath(dir)
	list, _ := h.copies.LoadOrStore(logKind, sync.OnceValue(func() []string { return h.listCopies(isLog) }))
	names := slices.Clone(list.(func() []string)())
	moved = slices.Clone(words)
	script, hasScript := scriptOf(words, func(path string) bool { return isFile(path) || h.Files[h.key(path)].Held })
	var named []string
	for _, m := range mentions(words) {
		// The script runs from its own place, so that it finds what lies beside it.
		isScript := hasScript && m == script && words[m.word] == m.path && (isSource(m.path) || !h.differs(h.key(m.path)))
		if outside := !filepath.IsLocal(m.path) && exists(m.path); !filepath.IsAbs(m.path) && (isScript || outside) && strings.HasSuffix(words[m.word], m.path) {
			moved[m.word] = strings.TrimSuffix(words[m.word], m.path) + h.WorkDir + "/" + m.path // not joined, which would undo a link before a ".."
		} else if filepath.IsLocal(m.path) && exists(m.path) && !isLog(m.path) {
			named = append(named, filepath.Clean(m.path))
		}
	}
	u.setCopyDir(dir, h.WorkDir)
	for _, name := range named {
		if err := u.placeNamed(name, names); err != nil {
			return nil, nil, err
		}
	}
	made := memo(func(sub string) error { return os.MkdirAll(filepath.Join(dir, sub), 0o777) })
	for _, name := range names {
		if err := cmp.Or(made(filepath.Dir(name)), u.place(name, dataBytes)); err != nil {
			return nil, nil, fmt.Errorf("copying %s into the job's folder: %w", name, err)
		}
	}
	return moved, u.copyVariables(), nil
}

func (u *Use) setCopyDir(dir, from string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.copyDir, u.copiedFrom = dir, from
}

func (u *Use) copyVariables() []string {
	return []string{"SWEEP_COPIES=" + u.copyDir, "SWEEP_COPIED_FROM=" + u.copiedFrom}
}

// placeNamed also brings what is too large to copy, by a link: the user has asked for it by name.
func (u *Use) placeNamed(name string, copied []string) error {
	from, to := filepath.Join(u.copiedFrom, name), filepath.Join(u.copyDir, name)
	info, err := os.Stat(from)
	if err != nil || exists(to) || name == "." || info.IsDir() && (isLeftOut(from) || !u.hold.isData(from) || within(u.copyDir, from) ||
		slices.ContainsFunc(copied, func(other string) bool { return within(other, name) })) {
		return nil //nolint:nilerr // what is gone is not brought
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if info.IsDir() || info.Size() > mostNamedBytes {
		return os.Symlink(from, to)
	}
	return u.place(name, mostNamedBytes)
}

func (h *Hold) isData(dir string) bool {
	_, data := h.copies.Load("data " + dir)
	return data
}

// place copies one file, unless an earlier attempt has left it there.
func (u *Use) place(name string, mostBytes int64) error {
	from, to := filepath.Join(u.copiedFrom, name), filepath.Join(u.copyDir, name)
	mode := fs.FileMode(0o600) // it may be a secret, and the run folder may be shared
	if held := u.hold.Files[u.hold.key(from)]; held.Held {
		if from, mode = u.hold.code.FilePath(held.Digest), 0o666; held.Executable {
			mode = 0o777
		}
	} else if info, err := os.Stat(from); err != nil {
		return nil //nolint:nilerr // it has gone since
	} else if mode |= info.Mode() & 0o100; info.Size() > mostBytes {
		return ignoreExisting(os.Symlink("."+filepath.Base(name)+standInSuffix, to))
	}
	contents, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return ignoreExisting(err)
	}
	_, err = file.Write(contents)
	return errors.Join(err, file.Close(), os.Chtimes(to, copyTime, copyTime))
}

func ignoreExisting(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// listCopies names the files under the working folder that each job gets.
func (h *Hold) listCopies(isLog func(string) bool) (names []string) {
	_, outputs := h.learn()
	for key, file := range h.Files {
		if path, _ := h.path(key); file.Held && within(path, h.WorkDir) && !isLog(path) {
			names = append(names, strings.TrimPrefix(path, h.WorkDir+"/"))
		}
	}
	// Each folder at the top is taken whole or not at all, since half of a data set would pass unnoticed.
	var folders [][]sized
	entries, _ := os.ReadDir(h.WorkDir)
	for _, entry := range entries {
		path := filepath.Join(h.WorkDir, entry.Name())
		if files, whole := h.gather(path, isLog, outputs); whole {
			folders = append(folders, files)
		} else {
			h.copies.Store("data "+path, true)
		}
	}
	slices.SortStableFunc(folders, func(a, b []sized) int { return cmp.Compare(copiedSize(a), copiedSize(b)) })
	bytes, count := int64(mostCopiedBytes), mostCopies
	for _, files := range folders {
		bytes, count = bytes-copiedSize(files), count-len(files)
		for _, f := range files {
			name := strings.TrimPrefix(f.path, h.WorkDir+"/")
			if bytes >= 0 && count >= 0 {
				names = append(names, name)
			} else {
				h.copies.Store("data "+filepath.Join(h.WorkDir, strings.Split(name, "/")[0]), true)
			}
		}
	}
	return names
}

func copiedSize(files []sized) (bytes int64) {
	for _, f := range files {
		if f.Size() <= dataBytes {
			bytes += f.Size()
		}
	}
	return bytes
}

// gather lists the files at or under a path that are not held, unless they are too many.
func (h *Hold) gather(path string, isLog func(string) bool, outputs map[string]bool) (files []sized, whole bool) {
	info, err := os.Stat(path)
	switch key := h.key(path); {
	case err != nil || h.Files[key].Held || outputs[key] || path == h.Grid:
		return nil, true
	case info.Mode().IsRegular():
		if isLog(path) {
			return nil, true
		}
		return []sized{{path, info}}, true
	case !info.IsDir() || isLeftOut(path) || filepath.Base(path) == "wandb" || holdsHome(h.WorkDir) || path != realPath(path) && within(path, realPath(path)): // a link that loops
		return nil, true
	}
	entries, _ := os.ReadDir(path)
	// A folder with a log in it is that of an earlier training, whose checkpoints no job should find.
	if slices.ContainsFunc(entries[:min(len(entries), mostEntries)], func(e fs.DirEntry) bool { return isOwnLog(e.Name()) }) {
		return nil, true
	}
	for _, entry := range entries {
		more, whole := h.gather(filepath.Join(path, entry.Name()), isLog, outputs)
		if files = append(files, more...); !whole || len(files) > mostEntries {
			return nil, false
		}
	}
	return files, true
}

func isOwnLog(name string) bool {
	return strings.Contains(name, "tfevents") || strings.HasSuffix(name, "monitor.csv") || name == ".hydra"
}

// Clear removes what [Use.Fill] put into a job's folder, and the job has left unchanged.
func (u *Use) Clear(dir string) {
	u.catchUp() // while the copies can still be read
	u.clear(realPath(dir), u.hold.WorkDir)
}

// clear does its best: what stays only takes room.
func (u *Use) clear(dir, from string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path, original := filepath.Join(dir, entry.Name()), filepath.Join(from, entry.Name())
		switch entry.Type() {
		case fs.ModeDir:
			if u.clear(path, original); exists(original) {
				_ = os.Remove(path) // if it is empty
			}
		case fs.ModeSymlink:
			if target, _ := os.Readlink(path); target == original || strings.HasSuffix(target, standInSuffix) && os.Rename(filepath.Join(dir, target), path) != nil {
				_ = os.Remove(path)
			}
		default:
			if info, err := entry.Info(); err == nil && IsUntouchedCopy(info) && (exists(original) || u.hold.Files[u.hold.key(original)].Held) {
				_ = os.Remove(path)
			}
		}
	}
}
