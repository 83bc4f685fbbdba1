package scriptlog

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
)

// scalar is a number in a log.
type scalar struct {
	time  float64 // in seconds; 0 if the format has none
	row   int64   // numbers of one row belong together; in a stepped format this is their step
	value float64
	name  int32 // among those of its file
}

// Names for what is not a number of the script's.
const (
	began   = "\x00began"   // the writer was made
	purged  = "\x00purged"  // what was written from this step on is void
	hparams = "\x00hparams" // the file sums up a run, for TensorBoard's table of hyperparameters
)

// parser reads one file, a part at a time.
type parser interface {
	// parse emits the scalars of the records in the part, and returns the bytes that those take.
	// Unless the part is the last, it may end in half a record.
	parse(part []byte, last bool, emit func(scalar)) (taken int, err error)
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

func number(text string) (float64, bool) {
	switch {
	case text == "":
		return 0, false
	case strings.EqualFold(text, "true"):
		return 1, true
	case strings.EqualFold(text, "false"):
		return 0, true
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// wholeLines cuts off a last line that may still be growing.
func wholeLines(part []byte, last bool) []byte {
	if last {
		return part
	}
	return part[:bytes.LastIndexByte(part, '\n')+1]
}
