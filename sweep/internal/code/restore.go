package code

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rlsweep/results"
	"rlsweep/results/disk"
)

// Restored tells what [Restore] wrote, by paths from its folder.
type Restored struct {
	WorkDir  string               // in which the sweeps were started
	Grids    []results.StoredGrid // with their paths from WorkDir
	Files    []string
	Lacking  []string // that jobs used, and that were never stored
	Packages []string // the folders from which to import the packages that lay outside the project
	Absolute string   // the folder of the files that the grids name by absolute paths, if there are any
}

// Restore writes a folder's grids, and the code of its jobs that are not superseded, into a new folder.
func Restore(folder *results.Folder, to string) (r Restored, err error) {
	if _, err := folder.ListForReading(); err != nil {
		return r, err
	}
	if entries, err := os.ReadDir(to); len(entries) > 0 || ignoreMissing(err) != nil {
		return r, results.BadRequest("%s exists; give a new folder", to)
	}
	code := folder.Code()
	files, grids := currentFiles(code), code.Grids()
	if len(grids) == 0 {
		return r, results.BadRequest("%s has no record of its grids and code; run its grid once more, which stores them and trains no finished job", folder.Dir())
	}
	r.Grids = nameApart(grids)
	for _, grid := range r.Grids {
		files[grid.Path] = results.CodeFile{Digest: grid.Digest, Held: true}
	}
	r.WorkDir = workDirOf(files, grids[len(grids)-1].Within)
	if dir := grids[len(grids)-1].Dir; dir != "" {
		r.WorkDir = r.place(dir)
	}
	if !filepath.IsLocal(r.WorkDir) {
		return r, fmt.Errorf("%s names the folder %q, which sweep would never have stored", folder.Dir(), r.WorkDir)
	}
	// The folder may be a stranger's, so nothing is written until all its paths have been seen to be harmless.
	contents := map[string][]byte{}
	for _, key := range slices.Sorted(maps.Keys(files)) {
		if !files[key].Held {
			r.Lacking = append(r.Lacking, key)
		} else if path := r.place(key); !filepath.IsLocal(path) || slices.Contains(strings.Split(strings.ToLower(path), "/"), ".git") {
			return r, fmt.Errorf("%s names the file %q, which sweep would never have stored", folder.Dir(), key)
		} else if contents[key], err = code.File(files[key].Digest); err != nil {
			return r, err
		}
	}
	if err := r.write(to, files, contents); err != nil {
		return r, err
	}
	for i, grid := range r.Grids {
		r.Grids[i].Path, _ = filepath.Rel(r.WorkDir, r.place(grid.Path)) // both are local
	}
	return r, os.MkdirAll(filepath.Join(to, r.WorkDir), 0o777)
}

// write keeps a link a link, since Python looks for modules beside the file that it leads to.
// Links come last, so that nothing is written through one.
func (r *Restored) write(to string, files results.CodeFiles, contents map[string][]byte) (err error) {
	links := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(contents)) {
		path, file := filepath.Join(to, r.place(key)), files[key]
		if target := files[file.Link]; target.Held && target.Link == "" {
			links[path] = filepath.Join(to, r.place(file.Link))
		} else if err := disk.Publish(disk.OS{}, path, disk.Options{Executable: file.Executable, Unsynced: true}, disk.Bytes(contents[key])); err != nil {
			return err
		}
		r.Files = append(r.Files, r.place(key))
		r.noteOutside(key, files)
	}
	for path, target := range links {
		relative, _ := filepath.Rel(filepath.Dir(path), target) // both are under one folder
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o777), os.Symlink(relative, path))
	}
	return err
}

// currentFiles has each file as the latest job used it, and the superseded jobs' only if there are no others.
func currentFiles(code results.Code) results.CodeFiles {
	superseded, uses := code.Superseded(), code.Uses()
	isOld := func(use results.CodeUse) bool { return len(superseded[use.ConfigID].Files) > 0 }
	if current := slices.DeleteFunc(slices.Clone(uses), isOld); len(current) > 0 {
		uses = current
	}
	files := results.CodeFiles{}
	for _, use := range uses {
		for key, file := range use.Files {
			if before := files[key]; before.Digest != file.Digest || !before.Held {
				files[key] = file
			}
		}
	}
	for _, use := range uses {
		for _, key := range foundKeys(use.Sought) {
			files[key] = cmp.Or(files[key], results.CodeFile{Digest: listed})
		}
	}
	for _, use := range uses {
		for _, key := range use.Wrote {
			delete(files, key)
		}
	}
	return files
}

// nameApart gives the latest text of each grid its own name, and earlier texts a number. The latest comes first.
func nameApart(grids []results.StoredGrid) (named []results.StoredGrid) {
	versions := map[string][]string{}
	for _, grid := range slices.Backward(grids) {
		path := grid.Path
		if !slices.Contains(versions[path], grid.Digest) {
			versions[path] = append(versions[path], grid.Digest)
		}
		if age := slices.Index(versions[path], grid.Digest); age > 0 {
			grid.Path = fmt.Sprintf("%s.earlier-%d%s", strings.TrimSuffix(path, filepath.Ext(path)), age, filepath.Ext(path))
		}
		named = append(named, grid)
	}
	return named
}

// workDirOf lies deep enough for every key that leads upwards.
func workDirOf(files results.CodeFiles, within []string) string {
	depth := 0
	for key, file := range files {
		if file.Held {
			depth = max(depth, (len(key)-len(strings.TrimLeft(key, "./")))/len("../"))
		}
	}
	names := append(slices.Repeat([]string{"work"}, max(0, depth-len(within))), within...)
	return filepath.Join(append([]string{"."}, names[len(names)-depth:]...)...)
}

// absoluteDir has the files that were known by absolute paths.
const absoluteDir = "absolute"

// place is where a key's file goes.
func (r *Restored) place(key string) string {
	switch start, rest, _ := strings.Cut(key, "/"); {
	case isPackage(start):
		return filepath.Join("packages", strings.Trim(start, "<>"), rest)
	case filepath.IsAbs(key):
		return filepath.Join(absoluteDir, key)
	}
	return filepath.Join(r.WorkDir, key)
}

// noteOutside tells of a file that a rerun will not find by itself.
func (r *Restored) noteOutside(key string, files results.CodeFiles) {
	if filepath.IsAbs(key) {
		r.Absolute = absoluteDir
	}
	if start, _, _ := strings.Cut(key, "/"); !isPackage(start) || !isSource(key) {
		return
	}
	dir := filepath.Dir(key)
	for strings.Contains(dir, "/") && files[dir+"/__init__.py"].Held {
		dir = filepath.Dir(dir)
	}
	if !slices.Contains(r.Packages, r.place(dir)) {
		r.Packages = append(r.Packages, r.place(dir))
	}
}
