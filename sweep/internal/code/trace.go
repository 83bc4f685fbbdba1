package code

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// trace is the file in which the hook notes each file that Python reads or writes, as
// "KIND TIME SIZE DIGEST PATH" and a NUL. The kind is r, w, or d for a held file that compiled code has
// read directly. Only a small file that is read in place has a digest. The hook starts with a note of itself.
type trace struct {
	path   string
	began  time.Time // by the filesystem's clock
	offset int64
	heard  bool // some Python has loaded the hook
}

type event struct {
	signature
	digest        string
	wrote, direct bool
}

func newTrace(path string) (*trace, error) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, nil, 0o666)); err != nil {
		return nil, err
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
			e := event{signature{path: fields[4]}, fields[3], fields[0] == "w", fields[0] == "d"}
			e.time, _ = strconv.ParseInt(fields[1], 10, 64)
			e.size, _ = strconv.ParseInt(fields[2], 10, 64)
			events = append(events, e)
		}
	}
	return events
}

func (t *trace) remove() { _ = os.Remove(t.path) } // else a later run will
