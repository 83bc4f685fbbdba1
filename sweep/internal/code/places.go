package code

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// places turns the paths of files into the keys under which a folder knows them, and back.
// A key is the path from the working folder, so that a project may move. See [results.CodeFiles].
type places struct {
	WorkDir  string
	Anchored map[string]string // folders with keys of their own, by the start of those keys
}

func here() (places, error) {
	dir, err := os.Getwd()
	return places{realPath(dir), map[string]string{}}, err
}

func realPath(path string) string {
	path, _ = filepath.Abs(path) // it fails only where Getwd has
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// within reports whether path is dir, or lies under it.
func within(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

// key takes a path as a program gave it, which may be from the working folder.
func (p places) key(path string) string {
	path = p.absolute(path)
	key, longest := "", ""
	for start, dir := range p.Anchored {
		if within(path, dir) && (len(dir) > len(longest) || dir == longest && start < key) {
			key, longest = start+path[len(dir):], dir
		}
	}
	if key == "" {
		key, _ = filepath.Rel(p.WorkDir, path) // both are absolute
	}
	return key
}

func (p places) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.WorkDir, path)
}

// path returns where a key's file lies, unless that is in a package that is not known.
func (p places) path(key string) (path string, ok bool) {
	if start, rest, _ := strings.Cut(key, "/"); isPackage(start) {
		return filepath.Join(p.Anchored[start], rest), p.Anchored[start] != ""
	}
	return p.absolute(key), true
}

func packageKey(name string) string { return "<" + name + ">" }
func isPackage(start string) bool {
	return strings.HasPrefix(start, "<") && strings.HasSuffix(start, ">")
}

func isHidden(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool { return strings.HasPrefix(name, ".") && name != "." && name != ".." })
}
