package code

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A hold lists the names in the project's folders. What the user adds later is hidden from its jobs.
//
// Libraries write checkpoints from C, where the hook does not see it, and a job must find those again.
// So only what people write counts as added: small files of text, and folders of them.

// mostNames bounds that list, and so the work of each job. A folder counts for several.
const mostNames, namesPerFolder = 30_000, 10

// isHandwritten tells a small file of text.
func isHandwritten(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() <= dataBytes && !isBinary(path)
}

// entriesOf lists a folder of the project's own. It is not ok for data, an environment, or the output of a training.
func entriesOf(dir string) (entries []fs.DirEntry, ok bool) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, false
	}
	defer func() { _ = file.Close() }() // it was only read
	entries, _ = file.ReadDir(mostEntries + 1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, len(entries) <= mostEntries
}

// isApart tells the folders under a project in which nothing is sought or hidden.
func isApart(dir string, entries []fs.DirEntry) bool {
	return isLeftOut(dir) || filepath.Base(dir) == "wandb" || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isOwnLog(e.Name()) })
}

// listFolders starts from those that have held files, since the others may be data without end.
func (h *Hold) listFolders() {
	runFolder := h.runFolder()
	queue := append([]string{h.WorkDir}, h.Roots...)
	for _, key := range slices.Sorted(maps.Keys(h.Files)) {
		if path, _ := h.path(key); h.Files[key].Held {
			queue = append(queue, filepath.Dir(path))
		}
	}
	h.Folders = map[string][]string{}
	known, seen := len(queue), map[string]bool{}
	for i, left := 0, mostNames; i < len(queue) && left > 0; i++ {
		dir := queue[i]
		if seen[dir] {
			continue
		}
		seen[dir] = true
		entries, ok := entriesOf(dir)
		if !ok || i >= known && (isApart(dir, entries) || within(dir, runFolder)) {
			continue
		}
		h.Folders[dir], left = []string{}, left-namesPerFolder-len(entries)
		for _, entry := range entries {
			if h.Folders[dir] = append(h.Folders[dir], entry.Name()); entry.IsDir() && !holdsHome(dir) {
				queue = append(queue, filepath.Join(dir, entry.Name()))
			}
		}
	}
}

// newPart returns the file or folder, on the way to a path, that was not there when the hold was taken.
func (h *Hold) newPart(path string) (part string, isNew bool) {
	for ; path != "/"; path = filepath.Dir(path) {
		if names, listed := h.Folders[filepath.Dir(path)]; listed {
			_, had := slices.BinarySearch(names, filepath.Base(path))
			return path, !had
		}
	}
	return "", false
}

// additions has each path that is new since the hold, and whether it is the user's, and so hidden.
func (h *Hold) additions(tracesDir string) map[string]bool {
	added := map[string]bool{}
	for dir, names := range h.Folders {
		entries, _ := entriesOf(dir)
		for _, entry := range entries {
			if _, had := slices.BinarySearch(names, entry.Name()); !had {
				added[filepath.Join(dir, entry.Name())] = true
			}
		}
	}
	// The dearer tests are seldom needed. A job that ends between the last two has shared what its trace had.
	keep := func(isUsers func(path string) bool) (some bool) {
		for path := range added {
			added[path] = added[path] && isUsers(path)
			some = some || added[path]
		}
		return some
	}
	if keep(h.jobsFootprint(nil).isClearOf) && keep(isAllHandwritten) {
		running := madeByRunning(tracesDir)
		h.learn()
		keep(h.jobsFootprint(running).isClearOf)
	}
	return added
}

// isAllHandwritten tells such a file, or a folder that has them and nothing else.
func isAllHandwritten(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.IsDir() {
		return isHandwritten(path)
	}
	entries, ok := entriesOf(path)
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "__pycache__" || e.Name() == ".DS_Store" })
	isOther := func(e fs.DirEntry) bool { return !isAllHandwritten(filepath.Join(path, e.Name())) }
	return ok && len(entries) > 0 && !isApart(path, entries) && !slices.ContainsFunc(entries, isOther)
}

// footprint has the paths that jobs make, and those that they use, each with the folders above it.
type footprint struct {
	made, used map[string]bool
	workDir    string
}

func (p places) footprint(made, used []string) footprint {
	withFolders := func(keys []string) map[string]bool {
		paths := map[string]bool{}
		for _, key := range keys {
			for path, ok := p.path(key); ok && !paths[path]; path = filepath.Dir(path) {
				paths[path] = true
			}
		}
		return paths
	}
	return footprint{withFolders(made), withFolders(used), p.WorkDir}
}

// isOutput tells a folder in which jobs write, and have no code.
func (f footprint) isOutput(dir string) bool {
	return f.made[dir] && !f.used[dir] && !within(f.workDir, dir)
}

// isClearOf tells a path that jobs do not make, and that lies in no folder of their output.
func (f footprint) isClearOf(path string) bool {
	return !f.made[path] && !f.isOutput(filepath.Dir(path))
}
