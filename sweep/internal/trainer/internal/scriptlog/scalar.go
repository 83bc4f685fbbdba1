package scriptlog

import (
	"errors"
	"io"
	"os"
)

// scalar is a number in a log.
type scalar struct {
	time  float64 // in seconds; 0 if the format has none
	step  int64   // the event's step, or the row's line
	value float64
	name  int32 // among those of its file
	file  int32
}

// queue holds scalars in blocks, so that it grows without copying, and frees them as they are taken.
type queue [][]scalar

func (q *queue) push(s scalar) {
	const block = 1 << 10
	if n := len(*q); n == 0 || len((*q)[n-1]) == block {
		*q = append(*q, make([]scalar, 0, block))
	}
	last := &(*q)[len(*q)-1]
	*last = append(*last, s)
}

func (q *queue) first() scalar { return (*q)[0][0] }

func (q *queue) pop() scalar {
	s := q.first()
	if (*q)[0] = (*q)[0][1:]; len((*q)[0]) == 0 {
		(*q)[0], *q = nil, (*q)[1:]
	}
	return s
}

// Names for what is not a number of the script's.
const (
	began  = "\x00began"  // the writer was made
	purged = "\x00purged" // what was written from this step on is void
)

// parser reads one file, a part at a time.
type parser interface {
	// parse emits the scalars of the records in the part, and returns the bytes that those take.
	// Unless the part is the last, it may end in half a record.
	parse(part *io.SectionReader, last bool, emit func(scalar)) (taken int64, err error)
	names() *nameTable
}

var (
	errEmpty = errors.New("is empty")
	errCut   = errors.New("is cut short in its last record")
)

// nameTable numbers a file's tags or columns.
type nameTable struct {
	all   []string
	index map[string]int32
}

func (t *nameTable) names() *nameTable { return t }

func (t *nameTable) number(name []byte) int32 {
	i, known := t.index[string(name)]
	if !known {
		if t.index == nil {
			t.index = map[string]int32{}
		}
		i, t.all = int32(len(t.all)), append(t.all, string(name))
		t.index[t.all[i]] = i
	}
	return i
}

// parseFrom gives the parser all that a file has after offset.
func parseFrom(path string, offset int64, p parser, last bool, emit func(scalar)) (taken int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return 0, err
	} else if info.Size() == 0 && last {
		return 0, errEmpty
	}
	return p.parse(io.NewSectionReader(file, offset, max(0, info.Size()-offset)), last, emit)
}
