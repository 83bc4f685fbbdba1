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

// each uses the transcript up.
func (t *transcript) each(visit func(line []byte, took time.Duration) error) error {
	if err := t.writer.Close(); err != nil {
		return err
	}
	lines := bufio.NewScanner(flate.NewReader(&t.packed))
	lines.Buffer(nil, 2*child.MaxLine)
	for lines.Scan() {
		took, line, _ := bytes.Cut(lines.Bytes(), []byte(" "))
		microseconds, err := strconv.ParseInt(string(took), 10, 64)
		if err == nil {
			err = visit(line, time.Duration(microseconds)*time.Microsecond)
		}
		if err != nil {
			return err
		}
	}
	return lines.Err()
}

// episodes uses the transcript up.
func (t *transcript) episodes() ([]rl.Episode, error) {
	episodes, previous := make([]rl.Episode, 0, t.lines), rl.Episode{Index: -1}
	err := t.each(func(line []byte, took time.Duration) (err error) {
		previous, err = parseEpisode(line, previous, took.Seconds())
		episodes = append(episodes, previous)
		return err
	})
	return episodes, err
}
