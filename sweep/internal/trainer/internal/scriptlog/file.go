package scriptlog

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// cursor reads a file a window at a time, and never holds it open: a job may have thousands.
type cursor struct {
	parser
	path   string
	offset int64
}

func (s Source) open(path string) cursor {
	return cursor{parser: formats[s.Format].newParser(s), path: path}
}

// A window grows until it holds a whole record, such as a video among a file's events.
const (
	leastWindow = 8 << 10
	mostWindow  = 256 << 20
)

// advance emits the next records, and reports whether there may be more. With ended, the
// writer is done, so half a record is an error.
func (c *cursor) advance(ended bool, emit func(scalar)) (more bool, err error) {
	file, err := os.Open(c.path)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }() // it was only read
	for size := leastWindow; size <= mostWindow; size *= 2 {
		window := make([]byte, size)
		n, err := file.ReadAt(window, c.offset)
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return false, err
		} else if ended && n == 0 && c.offset == 0 {
			return false, errEmpty
		}
		taken, err := c.parse(window[:n], ended && atEnd, emit)
		c.offset += int64(taken)
		if err != nil || atEnd || taken > 0 {
			return err == nil && !atEnd, err
		}
	}
	return false, fmt.Errorf("has a record of over %d MiB from byte %d on", mostWindow>>20, c.offset)
}

// drain emits all the records that there are.
func (c *cursor) drain(ended bool, emit func(scalar)) error {
	for {
		if more, err := c.advance(ended, emit); !more {
			return err
		}
	}
}

// file is what the start of a log tells of it.
type file struct {
	path                   string
	names                  []string
	hasReturns, hasLengths bool      // it has those names, if no values yet
	first                  []float64 // returns
}

// survey reads a file until it has seen so many returns, and their lengths.
func (s Source) survey(path string, returns int) (f *file, err error) {
	f = &file{path: path}
	c, reward, length := s.open(path), s.returnName(), s.stepsName()
	names := c.names()
	for more := true; more && (len(f.first) < returns || !f.hasLengths); {
		more, err = c.advance(true, func(x scalar) {
			if names.all[x.name] == reward && len(f.first) < returns {
				f.first = append(f.first, x.value)
			}
		})
		_, f.hasReturns = names.index[reward]
		_, f.hasLengths = names.index[length]
	}
	f.names = names.all
	return f, err
}

// Mend comes before a script resumes. It cuts off the half record that a kill may have left
// at the end of each log, lest the script append to it. It returns an item for Attempts.
func (s Source) Mend() map[string]int {
	held, reward := map[string]int{}, s.returnName()
	for _, path := range s.Files() {
		c, returns := s.open(path), 0
		names := c.names()
		err := c.drain(false, func(x scalar) {
			if names.all[x.name] == reward {
				returns++
			}
		})
		held[s.relative(path)] = returns
		_, isOurs := names.index[reward]
		ownFormat := s.Format == Monitor || s.Format == TensorBoard
		if info, statErr := os.Stat(path); err == nil && statErr == nil && (isOurs || ownFormat) && c.offset < info.Size() && path != s.Printed {
			_ = os.Truncate(path, c.offset) // else reading tells of the damage
		}
	}
	return held
}
