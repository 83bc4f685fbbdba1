package code

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"rlsweep/results"
	"rlsweep/results/disk"
	"rlsweep/scripts"

	"golang.org/x/sync/errgroup"
)

// Hold is a project as it was when a sweep started. It is safe for concurrent use. Its folder has:
//
//	hold.json          the manifest
//	index              the same for the hook
//	sitecustomize/     the hook, which Python finds because this folder is on its path
//	seen/              the files that jobs have since read in place, or written
//	written/           the hook's marks on held files that jobs write
type Hold struct {
	manifest
	dir     string
	began   time.Time
	code    results.Code
	digests *digests

	mu      sync.Mutex
	inPlace map[string]string // the digests of the files that jobs read in place, by key
	outputs map[string]bool
	made    map[string]bool // the keys of further paths that may be the jobs' work
	learnt  map[string]bool // the names under seen/ that have been read

	copies sync.Map // a function that gives the copyList, for each kind of log
}

type manifest struct {
	places
	Roots    []string
	Grid     string
	Files    results.CodeFiles
	Folders  map[string][]string // the names in each, in order
	Outputs  []string
	Programs map[string]string // so that new code never inherits what older jobs have seen
}

const manifestName, seenDir, writtenDir = "hold.json", "seen", "written"

func (h *Hold) copyIn(ctx context.Context, files []sized) error {
	const writers = 8 // since on a shared filesystem each waits for a server
	held := make([]results.CodeFile, len(files))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(writers)
	for i, f := range files {
		group.Go(func() (err error) {
			if contents, unreadable := os.ReadFile(f.path); unreadable == nil { // else no job can read it either
				held[i] = results.CodeFile{Held: true, Executable: f.Mode()&0o100 != 0}
				held[i].Digest, err = h.code.SaveFile(contents)
			}
			return cmp.Or(err, ctx.Err())
		})
	}
	err := group.Wait()
	h.Files = results.CodeFiles{}
	for i, f := range files {
		if held[i].Held {
			h.Files[h.key(f.path)] = held[i]
		}
	}
	return err
}

// holdLink holds a path that leads to a held file. A link to any other is read in place, as it may lead to a secret.
func (h *Hold) holdLink(key, path string) {
	if h.Files[key].Held {
		return
	}
	if target := h.key(realPath(path)); h.Files[target].Held {
		file := h.Files[target]
		file.Link = target
		h.Files[key] = file
	}
}

// save names the hold by its contents, so that an unchanged project is stored once.
func (h *Hold) save() (id string, err error) {
	text, err := json.Marshal(h.manifest)
	if err != nil {
		return "", err
	}
	hook, identity := map[string][]byte{}, slices.Clone(text)
	modules, _ := scripts.Hook.ReadDir("hook") // they are built in
	for _, module := range modules {
		hook[module.Name()], _ = scripts.Hook.ReadFile("hook/" + module.Name())
		identity = append(identity, hook[module.Name()]...)
	}
	id = results.ID(identity)
	h.dir = h.code.HoldPath(id)
	publish := func(name string, contents []byte) error {
		return disk.Publish(disk.OS{}, filepath.Join(h.dir, name), disk.Options{}, disk.Bytes(contents))
	}
	for name, source := range hook {
		err = cmp.Or(err, publish("sitecustomize/"+name, source))
	}
	err = errors.Join(err, publish("index", h.index()), publish(manifestName, text))
	return id, cmp.Or(err, h.prepare())
}

// index is a list of fields that end in NUL, in pairs: a path, and its digest or kind.
func (h *Hold) index() []byte {
	var text bytes.Buffer
	for _, dir := range append(slices.Clone(h.Roots), h.WorkDir) {
		kind := "root"
		if holdsHome(dir) {
			kind = "shallow"
		}
		fmt.Fprintf(&text, "%s\x00%s\x00", dir, kind)
	}
	for _, key := range slices.Sorted(maps.Keys(h.Files)) {
		if path, ok := h.path(key); ok && h.Files[key].Held {
			fmt.Fprintf(&text, "%s\x00%s\x00", path, h.Files[key].Digest)
		}
	}
	return text.Bytes()
}

// OpenHold opens what [Review.Begin] has taken.
func OpenHold(folder *results.Folder, id string) (*Hold, error) {
	h := &Hold{code: folder.Code(), digests: new(digests), dir: folder.Code().HoldPath(id)}
	text, err := os.ReadFile(filepath.Join(h.dir, manifestName))
	if err = cmp.Or(err, json.Unmarshal(text, &h.manifest)); err != nil {
		return nil, fmt.Errorf("the copy of the code is gone or damaged; start the sweep again: %w", err)
	}
	return h, h.prepare()
}

func (h *Hold) prepare() error {
	h.dir, h.inPlace, h.outputs, h.learnt = realPath(h.dir), map[string]string{}, map[string]bool{}, map[string]bool{}
	h.made = map[string]bool{}
	for key, file := range h.Files {
		if !file.Held {
			h.inPlace[key] = file.Digest
		}
	}
	for _, key := range h.Outputs {
		h.outputs[key] = true
	}
	info, err := os.Stat(filepath.Join(h.dir, manifestName))
	if err == nil {
		h.began = info.ModTime()
	}
	return err
}

// sighting is what a job has learnt of the files that are not held.
type sighting struct {
	Read  map[string]string
	Wrote []string
	Made  []string
}

// share tells all of the sweep's processes.
func (h *Hold) share(s sighting) {
	if len(s.Read)+len(s.Wrote)+len(s.Made) == 0 {
		return
	}
	text, _ := json.Marshal(s) // cannot fail on strings
	// Without it, the next start still finds that jobs read different versions.
	_ = disk.Publish(disk.OS{}, filepath.Join(h.dir, seenDir, results.ID(text)), disk.Options{Unsynced: true}, disk.Bytes(text))
}

// learn takes in what jobs have shared, and returns all that is known.
func (h *Hold) learn() (inPlace map[string]string, outputs map[string]bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, entry := range h.unlearnt() {
		var s sighting
		text, _ := os.ReadFile(filepath.Join(h.dir, seenDir, entry.Name()))
		h.learnt[entry.Name()] = json.Unmarshal(text, &s) == nil
		for key, digest := range s.Read {
			h.inPlace[key] = cmp.Or(h.inPlace[key], digest)
		}
		for _, key := range s.Wrote {
			h.outputs[key] = true
		}
		for _, key := range s.Made {
			h.made[key] = true
		}
	}
	maps.DeleteFunc(h.inPlace, func(key, _ string) bool { return h.outputs[key] })
	return maps.Clone(h.inPlace), maps.Clone(h.outputs)
}

// unlearnt lists the new sightings, the earliest first, since the first version of a file is the sweep's.
func (h *Hold) unlearnt() (sightings []os.FileInfo) {
	entries, _ := os.ReadDir(filepath.Join(h.dir, seenDir)) // there may be none yet
	for _, entry := range entries {
		if h.learnt[entry.Name()] {
			continue
		}
		if info, err := entry.Info(); err == nil {
			sightings = append(sightings, info)
		}
	}
	slices.SortStableFunc(sightings, func(a, b os.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	return sightings
}

// jobsFootprint is that of all the sweep's jobs, as far as has been learnt.
func (h *Hold) jobsFootprint(alsoMade []string) footprint {
	h.mu.Lock()
	defer h.mu.Unlock()
	made := slices.AppendSeq(slices.Collect(maps.Keys(h.outputs)), maps.Keys(h.made))
	return h.footprint(append(made, alsoMade...), slices.AppendSeq(slices.Collect(maps.Keys(h.Files)), maps.Keys(h.inPlace)))
}

// runFolder is the one that the hold lies in.
func (h *Hold) runFolder() string {
	return realPath(filepath.Join(h.code.HoldPath("id"), "../../../.."))
}

// mark tells the hook that jobs write a held file.
func (h *Hold) mark(key string) string {
	return filepath.Join(h.dir, writtenDir, h.Files[key].Digest+"-"+filepath.Base(key))
}

// namedKey is the key of a file that a command names, which may lie far from the project.
func (h *Hold) namedKey(path string) string {
	path = h.absolute(path)
	if key := h.key(path); filepath.IsLocal(key) || slices.ContainsFunc(h.Roots, func(root string) bool { return within(path, root) }) || strings.Count(key, "../") == 1 {
		return key
	}
	return path
}

func (h *Hold) declaredKeys(patterns []string) (keys []string) {
	for _, path := range declared(patterns) {
		if key := h.namedKey(path); h.Files[key].Digest != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// named returns the files that a program's command or patterns name, of those that were there at the start.
func (h *Hold) named(p *Program) results.CodeFiles {
	files := results.CodeFiles{}
	for _, key := range h.declaredKeys(p.Patterns) {
		files[key] = h.Files[key]
	}
	for _, m := range mentions(p.Words) {
		path := h.absolute(m.path)
		key := h.namedKey(path)
		if !isFile(path) && h.Files[key].Digest == "" || path == h.Grid || slices.Contains(h.Outputs, key) {
			continue
		}
		if file, known := h.Files[key]; known {
			files[key] = file
		} else if info, err := os.Stat(path); err == nil && info.ModTime().Before(h.began) {
			files[key] = results.CodeFile{Digest: h.digests.of(path)}
		}
	}
	return files
}

// hasFile reports whether a path is there, or was held.
func (h *Hold) hasFile(path string) bool { return exists(path) || h.Files[h.key(path)].Held }

// differs reports whether a held file has been edited since, by another than the sweep's jobs.
func (h *Hold) differs(key string) bool {
	path, _ := h.path(key)
	file := h.Files[key]
	return file.Held && h.digests.of(path) != file.Digest && !exists(h.mark(key))
}

// PythonPath is the folder that must come first on Python's path.
func (h *Hold) PythonPath() string { return h.dir }
