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

// read returns the sound lines, and whether more than a half-written one follows them.
func (j *journal) read() (entries []entry, damaged bool) {
	file, err := os.Open(j.path)
	if err != nil {
		return nil, false
	}
	defer func() { _ = file.Close() }() // it was only read
	lines, last := bufio.NewReaderSize(file, 2*child.MaxLine), entry{check: j.check}
	for {
		text, err := lines.ReadSlice('\n')
		if err != nil {
			return entries, errors.Is(err, bufio.ErrBufferFull)
		}
		body := text[min(checkLength, len(text)):]
		last.check, last.end = crc32.Update(last.check, crc32.IEEETable, body), last.end+int64(len(text))
		took, line, _ := bytes.Cut(bytes.TrimSuffix(body, []byte("}\n")), []byte(rowKey))
		microseconds, err := strconv.ParseInt(string(took), 10, 64)
		if err != nil || !bytes.HasPrefix(text, fmt.Appendf(nil, checkFormat, last.check)) {
			return entries, true
		}
		last.line, last.took = bytes.Clone(line), time.Duration(microseconds)*time.Microsecond
		entries = append(entries, last)
	}
}

// open cuts the file to these, the first of its entries, and lets lines be added.
func (j *journal) open(entries []entry) {
	var end int64
	if n := len(entries); n > 0 {
		j.check, end = entries[n-1].check, entries[n-1].end
	}
	if j.err = os.MkdirAll(filepath.Dir(j.path), 0o777); j.err != nil {
		return
	}
	if j.file, j.err = os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); j.err == nil {
		j.err = j.file.Truncate(end)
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
