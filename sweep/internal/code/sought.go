package code

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rlsweep/results"
)

// A job depends on what it looks for, as well as on what it reads. Each glob, listing, test for a file and
// failed import is recorded as a pattern, with the names that it matched. Other matches are then an edit.
// A job that looks for what it makes itself, such as a checkpoint, depends on nothing by that.

// search is a pattern, and the folder in which it starts.
type search struct{ dir, pattern string }

// listed stands for the digest of a file that a job has found, and not read.
const listed = "listed"

var wildcard = regexp.MustCompile(`[*?[\\]`)

func literal(name string) string { return wildcard.ReplaceAllString(name, `\$0`) }

// searchesOf turns a note of the hook's into patterns.
func searchesOf(e event) []search {
	dir, name := filepath.Dir(e.path), literal(filepath.Base(e.path))
	switch e.kind {
	case noteList:
		return []search{{e.path, "*"}}
	case noteGlob:
		dir, pattern, _ := strings.Cut(e.path, "//")
		return []search{{cmp.Or(dir, "/"), strings.NewReplacer(`\`, `\\`, "[!", "[^").Replace(pattern)}}
	case noteImport:
		return []search{{dir, name + ".py"}, {dir, name + "/__init__.py"}}
	}
	return []search{{dir, name}}
}

// finder matches patterns against the project as it is. It reads each folder and file once.
type finder struct {
	entries       func(dir string) []fs.DirEntry
	isApart       func(dir string) bool
	isHandwritten func(path string) bool
	examined      int
}

func newFinder() *finder {
	f := new(finder)
	f.entries = memo(func(dir string) []fs.DirEntry {
		if entries, ok := entriesOf(dir); ok {
			return entries
		}
		return nil
	})
	f.isApart = memo(func(dir string) bool { return isApart(dir, f.entries(dir)) })
	f.isHandwritten = memo(func(path string) bool {
		f.examined++
		return isHandwritten(path)
	})
	return f
}

// matches returns the paths from the search's folder of the handwritten files, and of the folders, which end in a slash.
func (f *finder) matches(s search) (names []string) {
	var visit func(name string, parts []string)
	visit = func(name string, parts []string) {
		path := filepath.Join(s.dir, name)
		switch {
		case f.examined > mostNames:
		case len(parts) == 0 && f.isHandwritten(path):
			if !isProse(name) || !strings.HasSuffix(s.pattern, "*") {
				names = append(names, name)
			}
		case len(parts) == 0:
			if info, err := os.Stat(path); err == nil && info.IsDir() && name != "" {
				names = append(names, name+"/")
			}
		case !wildcard.MatchString(parts[0]):
			visit(filepath.Join(name, parts[0]), parts[1:])
		default:
			if parts[0] == "**" {
				visit(name, parts[1:])
			}
			for _, entry := range f.entries(path) {
				next := filepath.Join(name, entry.Name())
				switch {
				case !results.MatchesName(parts[0], entry.Name()) || entry.IsDir() && f.isApart(filepath.Join(s.dir, next)):
				case parts[0] == "**" && entry.IsDir():
					visit(next, parts)
				case parts[0] != "**" || len(parts) == 1:
					visit(next, parts[1:])
				}
			}
		}
	}
	visit("", strings.Split(s.pattern, "/"))
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// isProse tells the files that count only for a pattern that asks for their kind.
func isProse(name string) bool {
	return filepath.Ext(name) == ".md" || strings.HasPrefix(filepath.Base(name), "README")
}

// sought is what the attempt has looked for, with what there was to find as it began.
func (u *Use) sought() results.CodeSought {
	h, all, f := u.hold, results.CodeSought{}, newFinder()
	made := slices.Concat(slices.Collect(maps.Keys(u.wrote)), slices.Collect(maps.Keys(u.made)))
	used := slices.DeleteFunc(slices.Collect(maps.Keys(u.files)), func(key string) bool { return u.wrote[key] || u.files[key].Fresh })
	own := h.footprint(made, used)
	for folder, patterns := range u.soughtEarlier {
		all[folder] = maps.Clone(patterns)
	}
	for _, e := range u.withoutSifting(f) {
		for _, asked := range searchesOf(e) {
			for _, s := range u.narrowed(asked, used) {
				if own.isSoughtBy(s) {
					continue
				}
				var found []string
				if e.kind != noteMiss && e.kind != noteImport {
					found = u.foundBy(f, s)
				}
				if f.examined <= mostNames { // else it looks through data
					all.Add(h.key(s.dir), s.pattern, found)
				}
			}
		}
	}
	return all
}

// withoutSifting returns the job's looks, but for tests of every file in a folder that it has listed.
// Those only tell files from folders.
func (u *Use) withoutSifting(f *finder) []event {
	asked := map[event]bool{}
	for _, e := range u.looked {
		asked[e] = true
	}
	has := func(kind noteKind, path string) bool {
		return asked[event{signature: signature{path: path}, kind: kind}]
	}
	isSifted := memo(func(dir string) bool {
		isUnasked := func(name string) bool {
			return !strings.HasSuffix(name, "/") && !has(noteFind, filepath.Join(dir, name))
		}
		return has(noteList, dir) && !slices.ContainsFunc(u.foundBy(f, search{dir, "*"}), isUnasked)
	})
	return slices.DeleteFunc(slices.Clone(u.looked), func(e event) bool { return e.kind == noteFind && isSifted(filepath.Dir(e.path)) })
}

// narrowed is for a listing of a folder in which people keep anything: the project's top, and the script's.
// There it stands for the endings of the files, other than modules, that the job has picked.
func (u *Use) narrowed(s search, used []string) (narrow []search) {
	h := u.hold
	isScript := func(key string) bool { return isSource(key) && filepath.Dir(h.absolute(key)) == s.dir }
	isTop := s.dir == h.WorkDir || slices.Contains(h.Roots, s.dir) || slices.ContainsFunc(slices.Collect(maps.Keys(u.named)), isScript)
	anyName, takesAll := map[string]string{"*": "*", "**": "**/*", "**/*": "**/*"}[s.pattern]
	if !isTop || !takesAll {
		return []search{s}
	}
	for _, key := range used {
		path, _ := h.path(key)
		name, under := strings.CutPrefix(path, s.dir+"/")
		if _, named := u.named[key]; under && !named && !isSource(key) && filepath.Ext(key) != "" && results.MatchesPath(s.pattern, name) {
			narrow = append(narrow, search{s.dir, anyName + literal(filepath.Ext(key))})
		}
	}
	return narrow
}

// isSoughtBy reports whether a search is for the job's outputs, and for none of its code.
func (f footprint) isSoughtBy(s search) bool {
	hasMatch := func(paths map[string]bool) bool {
		if !wildcard.MatchString(s.pattern) {
			return paths[filepath.Join(s.dir, s.pattern)]
		}
		for path := range paths {
			if name, under := strings.CutPrefix(path, s.dir+"/"); under && results.MatchesPath(s.pattern, name) {
				return true
			}
		}
		return false
	}
	return f.isOutput(s.dir) || f.made[s.dir] && hasMatch(f.made) && !hasMatch(f.used)
}

// foundBy returns the matches that the job was shown: held files that are gone too, and no later additions.
func (u *Use) foundBy(f *finder, s search) []string {
	names := slices.DeleteFunc(f.matches(s), func(name string) bool {
		part, isNew := u.hold.newPart(filepath.Join(s.dir, name))
		hidden, wasThere := u.added[part]
		return isNew && (hidden || !wasThere)
	})
	for _, path := range u.gone {
		if name, under := strings.CutPrefix(path, s.dir+"/"); under && results.MatchesPath(s.pattern, name) && !isProse(name) {
			names = append(names, name)
		}
	}
	return names
}

// soughtEdits returns the files that have come or gone among those that a job has looked for.
// Those that it has read are judged by their contents.
func (r *Review) soughtEdits(use results.CodeUse, f *finder) results.CodeFiles {
	then := results.CodeFiles{}
	for folder, patterns := range use.Sought {
		dir, ok := r.places.path(folder)
		if !ok {
			continue
		}
		for pattern, found := range patterns {
			for _, name := range found {
				if path := filepath.Join(dir, name); !strings.HasSuffix(name, "/") && !exists(path) {
					then[r.places.key(path)] = results.CodeFile{Digest: listed}
				}
			}
			for _, name := range f.matches(search{dir, pattern}) {
				if _, had := slices.BinarySearch(found, name); !had {
					for _, path := range f.filesAt(dir, name) {
						then[r.places.key(path)] = results.CodeFile{Digest: absent}
					}
				}
			}
		}
	}
	return then
}

// filesAt returns the path of a match, or those of the handwritten files in it if it is a folder.
func (f *finder) filesAt(dir, name string) (paths []string) {
	path := filepath.Join(dir, name)
	if !strings.HasSuffix(name, "/") {
		return []string{path}
	} else if f.isApart(path) {
		return nil
	}
	for _, inner := range f.matches(search{path, "**/*"}) {
		if !strings.HasSuffix(inner, "/") {
			paths = append(paths, filepath.Join(path, inner))
		}
	}
	return paths
}

// foundKeys returns those of the files that a job has come upon.
func foundKeys(sought results.CodeSought) (keys []string) {
	for folder, patterns := range sought {
		for _, name := range slices.Concat(slices.Collect(maps.Values(patterns))...) {
			if !strings.HasSuffix(name, "/") {
				keys = append(keys, filepath.Join(folder, name))
			}
		}
	}
	return keys
}
