package code

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// trace is the file in which the hook notes what Python does with the project, as "KIND TIME SIZE DIGEST PATH"
// and a NUL. Only a small file that is read in place has a digest. The hook starts with a note of itself.
// Beside the trace lies the list of the paths that the hook must hide, if there are any.
type trace struct {
	path   string
	began  time.Time // by the filesystem's clock
	offset int64
	heard  bool // some Python has loaded the hook
}

// noteKind is what Python did with a path.
type noteKind string

const (
	noteRead   noteKind = "read"
	noteDirect noteKind = "direct" // compiled code has read a held file where it lies
	noteEdited noteKind = "edited" // Python has opened a held file where it lies, and that was edited
	noteUpdate noteKind = "update" // it can change the file unseen
	noteWrite  noteKind = "write"
	noteClash  noteKind = "clash" // it was kept from writing over a file that was hidden from it
	noteMake   noteKind = "make"  // a folder, a file in the job's own, or one that it leaves to another program

	noteMiss   noteKind = "miss"
	noteFind   noteKind = "find"   // it has only asked whether the file is there
	noteImport noteKind = "import" // it has missed a module
	noteList   noteKind = "list"
	noteGlob   noteKind = "glob" // the path is a folder, two slashes and a pattern
)

type event struct {
	signature
	digest string
	kind   noteKind
}

const traceExt, addedExt = ".trace", ".added"

func newTrace(path string, added map[string]bool) (*trace, error) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, nil, 0o666)); err != nil {
		return nil, err
	}
	if hidden := slices.DeleteFunc(slices.Collect(maps.Keys(added)), func(path string) bool { return !added[path] }); len(hidden) > 0 {
		if err := os.WriteFile(path+addedExt, []byte(strings.Join(hidden, "\x00")), 0o666); err != nil {
			return nil, err
		}
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	return &trace{path: realPath(path), began: info.ModTime()}, nil
}

// read returns the events that are new.
func (t *trace) read() (events []event) {
	file, err := os.Open(t.path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // it was only read
	text, _ := io.ReadAll(io.NewSectionReader(file, t.offset, math.MaxInt64-t.offset))
	text = text[:bytes.LastIndexByte(text, 0)+1]
	t.offset, t.heard = t.offset+int64(len(text)), t.heard || len(text) > 0
	for note := range strings.SplitSeq(string(text), "\x00") {
		if fields := strings.SplitN(note, " ", 5); len(fields) == 5 {
			e := event{signature{path: fields[4]}, fields[3], noteKind(fields[0])}
			e.time, _ = strconv.ParseInt(fields[1], 10, 64)
			e.size, _ = strconv.ParseInt(fields[2], 10, 64)
			events = append(events, e)
		}
	}
	return events
}

// madeByRunning returns the paths that the traces in a folder tell of making. A job notes each before it makes it,
// and shares it with the sweep only some time later.
func madeByRunning(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // there may be none yet
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != traceExt {
			continue
		}
		for _, e := range (&trace{path: filepath.Join(dir, entry.Name())}).read() {
			if e.kind == noteWrite || e.kind == noteMake {
				paths = append(paths, e.path)
			}
		}
	}
	return paths
}

// remove may fail, and then a later run will do it.
func (t *trace) remove() { _, _ = os.Remove(t.path), os.Remove(t.path+addedExt) }
