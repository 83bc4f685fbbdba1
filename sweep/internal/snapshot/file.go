// Package snapshot keeps the state of jobs in their run folder, so that a job which is
// cut, or made longer, goes on from where it was. A snapshot is a cache: whatever goes
// wrong with one costs time, and never changes a row or fails a job.
package snapshot

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"rlsweep/results"
)

// A running job's snapshot is named by its id. One that outlasts its job is named by
// the job's lineage, which jobs share if they differ only in length, and one of these.
const (
	keptExt = ".kept" // for keep_snapshot
	rungExt = ".rung" // for halving's next rung
)

// header is a snapshot's first line, after a checksum of it. The session's state follows.
type header struct {
	Lineage  string            `json:"lineage"`
	JobID    string            `json:"job_id"`
	Stage    string            `json:"stage,omitempty"` // the job's folder, from the run folder
	Episodes int               `json:"episodes"`
	Steps    int               `json:"steps"`
	Furthest int               `json:"furthest"` // the most steps and evaluation episodes that any attempt has saved
	Attempts []results.Attempt `json:"attempts"`
}

func (h header) write(w io.Writer) error {
	text, err := json.Marshal(h)
	if err == nil {
		_, err = fmt.Fprintf(w, "%08x %s\n", crc32.ChecksumIEEE(text), text)
	}
	return err
}

// file is an open snapshot, which reads as the session's state.
type file struct {
	header
	*bufio.Reader
	io.Closer
}

var errDamaged = errors.New("it is damaged")

func open(path string) (*file, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &file{Reader: bufio.NewReader(opened), Closer: opened}
	var sum uint32
	if _, err = fmt.Fscanf(f.Reader, "%8x ", &sum); err == nil {
		line, _ := f.ReadBytes('\n')
		if text := line[:max(0, len(line)-1)]; crc32.ChecksumIEEE(text) == sum && json.Unmarshal(text, &f.header) == nil {
			return f, nil
		}
	}
	return nil, errors.Join(errDamaged, opened.Close())
}

// peek returns a snapshot's header, or zeros if it has none.
func peek(path string) header {
	f, err := open(path)
	if err != nil {
		return header{}
	}
	_ = f.Close() // it was only read
	return f.header
}
