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
// real one, and a write goes to a new file of the job's. For Python a hidden file is such a link
// too, unless an argument names it, so that not even a kill leaves a secret in the run folder.
const (
	mostCopiedBytes, mostCopies    = 64 << 20, 5000 // beyond the held files
	mostEntries                    = 2000           // a folder with more is data
	mostNamedBytes, mostNamedFiles = 64 << 20, 500
	standInSuffix                  = ".written-by-job"
	// linkMark starts the target of each link to a file of the user's. By it the hook tells
	// them from the job's own links, whatever the job has renamed them to.
	linkMark = "/."
)

// copyTime is the date of every copy, so that one which is untouched is known even after a kill.
var copyTime = time.Unix(1_000_000_000, 0)

// IsUntouchedCopy reports whether a file in a job's folder is just what was put there.
func IsUntouchedCopy(info fs.FileInfo) bool { return info.ModTime().Equal(copyTime) }

// Fill puts the copies into a job's folder. It returns the command's words as they must be there,
// and the variables that the hook needs. isLog tells old logs, which are left out; all calls
// with one logKind must tell the same.
func (u *Use) Fill(dir JobDir, words []string, logKind string, isLog func(path string) bool) (moved, variables []string, err error) {
	h := u.hold
	list, _ := h.copies.LoadOrStore(logKind, sync.OnceValue(func() copyList { return h.listCopies(isLog) }))
	copies := list.(func() copyList)()
	top, err := dir.nest(h.WorkDir, copies.files)
	if err != nil {
		return nil, nil, err
	}
	u.setCopyDir(top, "")
	u.unlock, _ = lock(top)
	moved, named := h.fromJobFolder(words)
	made := memo(func(dir string) error { return os.MkdirAll(u.mirrored(dir), 0o777) })
	for _, path := range named {
		if parent := filepath.Dir(path); exists(parent) && !isFile(parent) {
			err = cmp.Or(err, made(parent))
		}
		if !isLog(path) {
			err = cmp.Or(err, u.placeNamed(path, copies, isLog))
		}
	}
	for _, path := range copies.empty {
		err = cmp.Or(err, made(path))
	}
	if err != nil {
		return nil, nil, err
	}
	for _, path := range slices.DeleteFunc(slices.Clone(copies.files), u.hides) {
		if err := cmp.Or(made(filepath.Dir(path)), u.place(path, dataBytes)); err != nil {
			return nil, nil, fmt.Errorf("copying %s into the job's folder: %w", h.key(path), err)
		}
	}
	return moved, append(u.copyVariables(), "PWD="+u.mirrored(h.WorkDir), "SWEEP_WORK_DIR="+h.WorkDir,
		"SWEEP_DATA="+strings.Join(copies.data, "/"), "SWEEP_NAMED="+strings.Join(named, "\n")), nil
}

// hides reports whether the user has added a path since the hold was taken.
func (u *Use) hides(path string) bool {
	part, _ := u.hold.newPart(path)
	return u.added[part]
}

func (u *Use) setCopyDir(dir, from string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.copyDir, u.copiedFrom = dir, from
}

func (u *Use) copyVariables() []string {
	return []string{"SWEEP_COPIES=" + u.copyDir, "SWEEP_COPIED_FROM=" + u.copiedFrom}
}

// placeNamed also brings what lies outside the working folder, and data: the user has asked for it by name.
func (u *Use) placeNamed(path string, copies copyList, isLog func(string) bool) error {
	start := u.hold.WorkDir
	isData := func(top string) bool { return within(path, filepath.Join(start, top)) }
	room := allowance{mostNamedBytes, mostNamedFiles, isLog}
	switch parent := filepath.Dir(path); {
	case within(start, path):
		return nil
	case isFile(path) && u.keepsOut(path) && !u.hides(path):
		return u.bringHidden(path)
	case !within(path, start) && isFile(path) && !within(start, parent) && !holdsHome(parent) && room.fits(parent):
		// A model or a config may include the files beside it.
		return cmp.Or(u.bring(path, &room), u.bring(parent, &room))
	case !within(path, start) || isFile(path) || u.hold.Files[u.hold.key(path)].Held || slices.ContainsFunc(copies.data, isData):
		return u.bring(path, &room)
	}
	return nil
}

// bringHidden copies a hidden file that an argument names. A compiled library could not read
// a stand-in, and would write through a link.
func (u *Use) bringHidden(path string) error {
	info, err := os.Stat(path)
	if err != nil || info.Size() > mostNamedBytes {
		return u.link(path)
	}
	return copyUntouched(path, u.mirrored(path), 0o600|info.Mode()&0o100)
}

// allowance is how much may still be copied of what an argument names.
type allowance struct {
	bytes int64
	files int
	isLog func(path string) bool
}

func (a allowance) fits(dir string) bool {
	entries, few := entriesOf(dir)
	return few && len(entries) <= a.files && !isLeftOut(dir)
}

// link links to a path, or to each name in it if an earlier attempt has written into that folder.
func (u *Use) link(path string) error {
	if info, err := os.Lstat(u.mirrored(path)); err != nil || !info.IsDir() {
		return ignoreExisting(os.Symlink(linkMark+path, u.mirrored(path)))
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		err = cmp.Or(err, u.link(filepath.Join(path, entry.Name())))
	}
	return err
}

// bring copies what there is room for, a folder's own files before its subfolders, and links to the rest.
func (u *Use) bring(path string, room *allowance) error {
	info, err := os.Stat(path)
	switch {
	case u.hides(path):
		return nil
	case u.hold.Files[u.hold.key(path)].Held:
		return u.place(path, dataBytes)
	case err != nil:
		return nil //nolint:nilerr // what is not there is not brought
	case info.Mode().IsRegular() && info.Size() <= room.bytes:
		room.bytes -= info.Size()
		return u.place(path, mostNamedBytes)
	case !info.IsDir():
		return u.link(path)
	case isLink(u.mirrored(path)):
		return nil
	}
	if !room.fits(path) {
		return u.link(path)
	}
	entries, _ := entriesOf(path)
	room.files -= len(entries)
	err = os.MkdirAll(u.mirrored(path), 0o777)
	for _, folders := range []bool{false, true} {
		for _, entry := range entries {
			if inner := filepath.Join(path, entry.Name()); entry.IsDir() == folders && (folders || !room.isLog(inner)) {
				err = cmp.Or(err, u.bring(inner, room))
			}
		}
	}
	return err
}

// place copies one file, unless an earlier attempt has left it there.
func (u *Use) place(from string, mostBytes int64) error {
	to := u.mirrored(from)
	mode := fs.FileMode(0o600) // it may be a secret, and the run folder may be shared
	if held := u.hold.Files[u.hold.key(from)]; held.Held {
		if !exists(from) && !within(realPath(filepath.Dir(to)), u.copyDir) {
			return nil // through a link to its folder, this would undo the user's removing it
		}
		if from, mode = u.hold.code.FilePath(held.Digest), 0o666; held.Executable {
			mode = 0o777
		}
	} else if info, err := os.Stat(from); err != nil {
		return nil //nolint:nilerr // it has gone since
	} else if mode |= info.Mode() & 0o100; info.Size() > mostBytes || u.keepsOut(from) {
		return ignoreExisting(os.Symlink("."+filepath.Base(from)+standInSuffix, to))
	}
	return copyUntouched(from, to, mode)
}

func copyUntouched(from, to string, mode fs.FileMode) error {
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

// keepsOut tells the files that are copied into the run folder only if an argument names them.
func (u *Use) keepsOut(path string) bool {
	name, _ := filepath.Rel(u.hold.WorkDir, path) // both are absolute
	return mayBeSecret(name) && runsPython(u.program.Words) && !u.hold.Files[u.hold.key(path)].Held
}

// mayBeSecret tells hidden files, but for those by which pyenv, uv and asdf choose the interpreter.
func mayBeSecret(name string) bool {
	return isHidden(name) && name != ".python-version" && name != ".tool-versions"
}

func ignoreExisting(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// copyList is what each job's folder begins with.
type copyList struct {
	files []string
	empty []string // folders, which wait for a program's output
	data  []string // the names of the folders at the top that are too large to copy
}

func (h *Hold) listCopies(isLog func(string) bool) (list copyList) {
	_, outputs := h.learn()
	for key, file := range h.Files {
		if path, _ := h.path(key); file.Held && within(path, h.WorkDir) && !isLog(path) {
			list.files = append(list.files, path)
		}
	}
	// Each folder at the top is taken whole or not at all, since half of a data set would pass unnoticed.
	gathered, tops := map[string][]sized{}, []string{}
	entries, _ := os.ReadDir(h.WorkDir)
	for _, entry := range entries {
		if files, whole := h.gather(filepath.Join(h.WorkDir, entry.Name()), isLog, outputs); whole {
			gathered[entry.Name()], tops = files, append(tops, entry.Name())
		} else {
			list.data = append(list.data, entry.Name())
		}
	}
	slices.SortStableFunc(tops, func(a, b string) int { return cmp.Compare(copiedSize(gathered[a]), copiedSize(gathered[b])) })
	bytes, count := int64(mostCopiedBytes), mostCopies
	for _, top := range tops {
		if bytes, count = bytes-copiedSize(gathered[top]), count-len(gathered[top]); bytes < 0 || count < 0 {
			list.data = append(list.data, top)
			continue
		}
		for _, f := range gathered[top] {
			if f.IsDir() {
				list.empty = append(list.empty, f.path)
			} else {
				list.files = append(list.files, f.path)
			}
		}
	}
	return list
}

func copiedSize(files []sized) (bytes int64) {
	for _, f := range files {
		if f.Size() <= dataBytes && !f.IsDir() {
			bytes += f.Size()
		}
	}
	return bytes
}

// gather lists the files at or under a path that are not held, and the empty folders, unless they are too many.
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
	if len(entries) == 0 {
		return []sized{{path, info}}, true
	}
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

// Clear removes the copies that a job has left unchanged, also those of an attempt that was killed.
func (u *Use) Clear(dir JobDir) {
	u.catchUp() // while the copies can still be read
	if u.unlock != nil {
		u.unlock()
	}
	dir.Clear()
	clearCopies(dir.Path, u.hold.WorkDir, u.hold.hasFile) // those that no note lists
}

// clearCopies does its best: what stays only takes room. isOriginal tells our copies from those that
// the job has made of them, which keep their date.
func clearCopies(dir, from string, isOriginal func(path string) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path, original := filepath.Join(dir, entry.Name()), from+"/"+entry.Name()
		switch entry.Type() {
		case fs.ModeDir:
			if clearCopies(path, original, isOriginal); exists(original) {
				_ = os.Remove(path) // if it is empty
			}
		case fs.ModeSymlink:
			if target, _ := os.Readlink(path); strings.TrimPrefix(target, linkMark) == original || strings.HasSuffix(target, standInSuffix) && os.Rename(filepath.Join(dir, target), path) != nil {
				_ = os.Remove(path)
			}
		default:
			if info, err := entry.Info(); err == nil && IsUntouchedCopy(info) && isOriginal(original) {
				_ = os.Remove(path)
			}
		}
	}
}
