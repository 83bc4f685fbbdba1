package code

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Whatever program writes to "../results", it must meet neither the user's files nor another job's.
// So while it runs, its folder lies in a tree of the job's own, at the working folder's path:
//
//	jobs/<id>                       a link to the next, until the program ends
//	jobs/<id>.above/home/me/exp/    where it starts
//	jobs/<id>.above/home/me/results what it has written to ../results, which stays here
//	jobs/<id>.above/.copies         the training's id and the copies' paths, should a kill leave all this
//	jobs/<id>.above/.link           the link, for the moment in which the folder is moved in or out

// AboveExt ends the name of that tree.
const AboveExt = ".above"

const (
	copiesNote = ".copies"
	parkedLink = ".link"
)

// JobDir is the folder of a job whose program starts in it.
type JobDir struct {
	Path     string
	Training string // whose turn one must have to use it
}

// nest moves the folder into its tree, and returns the top of that. copied are the files that it is going to get.
func (d JobDir) nest(workDir string, copied []string) (top string, err error) {
	d.Clear()
	dir := realPath(d.Path)
	top = dir + AboveExt
	start, note := filepath.Join(top, workDir), strings.Join(append([]string{d.Training}, copied...), "\x00")
	// If the folder is there already, the user has removed the link so as to start afresh.
	if err := cmp.Or(os.RemoveAll(start), os.MkdirAll(filepath.Dir(start), 0o777), os.WriteFile(filepath.Join(top, copiesNote), []byte(note), 0o666)); err != nil {
		return "", err
	}
	parked := filepath.Join(top, parkedLink)
	if err := os.Symlink(filepath.Base(top)+workDir, parked); err != nil {
		return "", err
	}
	if err := os.Rename(dir, start); err != nil {
		return "", err
	}
	return top, os.Rename(parked, dir)
}

// unpark puts the link in the folder's place, if a kill has left neither there.
func unpark(dir string) {
	parked := filepath.Join(dir+AboveExt, parkedLink)
	if _, err := os.Lstat(parked); err == nil {
		_ = os.Remove(dir) // if it has been made anew, and is empty
		_ = os.Rename(parked, dir)
		_ = os.Remove(parked)
	}
}

// lock marks a tree as in use. A run that is suspended seems dead by its silence, but it keeps its locks.
// A filesystem that has none says that every tree is free.
func lock(top string) (unlock func(), wasFree bool) {
	file, err := os.OpenFile(filepath.Join(top, copiesNote), os.O_RDWR, 0)
	if err != nil {
		return func() {}, true
	}
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	return func() { _ = file.Close() }, !errors.Is(err, syscall.EWOULDBLOCK)
}

// readNote returns what [JobDir.nest] has noted in a tree.
func readNote(top string) (training string, copied []string, err error) {
	text, err := os.ReadFile(filepath.Join(top, copiesNote))
	fields := strings.Split(string(text), "\x00")
	return fields[0], fields[1:], err
}

// Clear removes what [Use.Fill] put into the folder and the job has left unchanged, and moves the folder back.
func (d JobDir) Clear() {
	dir := d.Path
	if other, err := os.Readlink(dir); err == nil && !strings.Contains(other, AboveExt+"/") { // it stands for another job's folder
		dir = filepath.Join(filepath.Dir(dir), other)
	}
	unpark(dir)
	target, err := os.Readlink(dir)
	top, start := dir+AboveExt, filepath.Join(filepath.Dir(dir), target)
	_, copied, unnoted := readNote(top)
	if unnoted != nil {
		return
	}
	slices.Sort(copied)
	clearCopies(top, "", func(path string) bool {
		_, noted := slices.BinarySearch(copied, path)
		return noted || exists(path)
	})
	// An empty folder has gone with the copies.
	parked := filepath.Join(top, parkedLink)
	if err == nil && (os.MkdirAll(start, 0o777) != nil || os.Rename(dir, parked) != nil || os.Rename(start, dir) != nil) {
		return
	}
	_ = os.Remove(parked)
	_ = os.Remove(filepath.Join(top, copiesNote))
	for above := filepath.Dir(start); within(above, top); above = filepath.Dir(above) {
		_ = os.Remove(above) // if it is empty
	}
}

// Nested lists the folders, among those of all jobs, that a kill has left in their trees. Some that are in use may be among them.
func Nested(jobsDir string) (dirs []JobDir) {
	entries, _ := os.ReadDir(jobsDir) // there may be none
	for _, entry := range entries {
		if name, isTree := strings.CutSuffix(entry.Name(), AboveExt); isTree {
			top := filepath.Join(jobsDir, entry.Name())
			unlock, isFree := lock(top)
			unlock()
			if training, _, err := readNote(top); err == nil && isFree {
				dirs = append(dirs, JobDir{filepath.Join(jobsDir, name), training})
			}
		}
	}
	return dirs
}
