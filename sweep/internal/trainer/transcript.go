package trainer

import (
	"bufio"
	"bytes"
	"compress/flate"
	"fmt"
	"strconv"
	"time"

	"rlsweep/rl"
	"rlsweep/sweep/internal/child"
)

// transcript holds a program's lines until it is known that they are wanted.
// Compressed, a runaway's take a few megabytes; as episodes they would take gigabytes.
type transcript struct {
	packed bytes.Buffer
	writer *flate.Writer
	lines  int
}

func newTranscript() *transcript {
	t := &transcript{}
	t.writer, _ = flate.NewWriter(&t.packed, flate.BestSpeed) // the level is valid
	return t
}

// add keeps a valid line, with the time since the one before.
func (t *transcript) add(line []byte, took time.Duration) {
	_, _ = fmt.Fprintf(t.writer, "%d %s\n", took.Microseconds(), line) // memory takes all
	t.lines++
}

// each ends the transcript, which can then be gone through again.
func (t *transcript) each(visit func(line []byte, took time.Duration) bool) {
	_ = t.writer.Close() // memory takes all, and gives it back
	lines := bufio.NewScanner(flate.NewReader(bytes.NewReader(t.packed.Bytes())))
	lines.Buffer(nil, 2*child.MaxLine)
	for lines.Scan() {
		took, line, _ := bytes.Cut(lines.Bytes(), []byte(" "))
		microseconds, _ := strconv.ParseInt(string(took), 10, 64)
		if !visit(line, time.Duration(microseconds)*time.Microsecond) {
			return
		}
	}
}

// episodes parses the lines again.
func (t *transcript) episodes(yield func(rl.Episode) bool) {
	previous := rl.Episode{Index: -1}
	t.each(func(line []byte, took time.Duration) bool {
		previous, _ = parseEpisode(line, previous, took.Seconds()) // only valid lines were added
		return yield(previous)
	})
}
