package trainer

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"rlsweep/sweep/internal/child"
)

// journal is the file of an unfinished job's lines, each as
//
//	{"check":"5c0e8f3a","microseconds":1200,"row":{"return":9,"steps":9}}
//
// A check covers the job's id and all lines so far, so what is read back is a prefix of
// what this job wrote, whatever became of the file. Writing ends at the first error.
type journal struct {
	path  string
	file  *os.File
	check uint32
	err   error
}

// entry is a line of a journal.
type entry struct {
	line  []byte
	took  time.Duration
	check uint32
	end   int64 // of the file, with this line
}

const (
	checkFormat = `{"check":"%08x","microseconds":`
	checkLength = len(`{"check":"00000000","microseconds":`)
	rowKey      = `,"row":`
)

func newJournal(path, jobID string) *journal {
	return &journal{path: path, check: crc32.ChecksumIEEE([]byte(jobID))}
}

// read visits the sound lines for as long as visit says, and reports whether more than a half-written
// one follows them. An entry's line is valid only during its visit.
func (j *journal) read(visit func(entry) bool) (damaged bool) {
	file, err := os.Open(j.path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it was only read
	lines, last := bufio.NewReaderSize(file, 2*child.MaxLine), entry{check: j.check}
	for {
		text, err := lines.ReadSlice('\n')
		if err != nil {
			return errors.Is(err, bufio.ErrBufferFull)
		}
		body := text[min(checkLength, len(text)):]
		last.check, last.end = crc32.Update(last.check, crc32.IEEETable, body), last.end+int64(len(text))
		took, line, _ := bytes.Cut(bytes.TrimSuffix(body, []byte("}\n")), []byte(rowKey))
		microseconds, err := strconv.ParseInt(string(took), 10, 64)
		if err != nil || !bytes.HasPrefix(text, fmt.Appendf(nil, checkFormat, last.check)) {
			return true
		}
		last.line, last.took = line, time.Duration(microseconds)*time.Microsecond
		if !visit(last) {
			return false
		}
	}
}

// open cuts the file after an entry, or to nothing after the zero entry, and lets lines be added.
func (j *journal) open(last entry) {
	if last.end > 0 {
		j.check = last.check
	}
	if j.err = os.MkdirAll(filepath.Dir(j.path), 0o777); j.err != nil {
		return
	}
	if j.file, j.err = os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); j.err == nil {
		j.err = j.file.Truncate(last.end)
	}
}

// add is not buffered, so that a kill of this process loses no line that it has read.
func (j *journal) add(line []byte, took time.Duration) {
	if j.file == nil || j.err != nil {
		return
	}
	body := fmt.Appendf(nil, "%d%s%s}\n", took.Microseconds(), rowKey, line)
	j.check = crc32.Update(j.check, crc32.IEEETable, body)
	_, j.err = fmt.Fprintf(j.file, checkFormat+"%s", j.check, body)
}

func (j *journal) sync() {
	if j.file != nil && j.err == nil {
		j.err = j.file.Sync()
	}
}

func (j *journal) close() {
	j.sync()
	_ = j.file.Close() // which may be nil
}
