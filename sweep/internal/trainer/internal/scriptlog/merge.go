package scriptlog

import (
	"cmp"
	"container/heap"
	"slices"
)

// stream is a file's scalars, each with the attempt that wrote it.
type stream struct {
	cursor
	file     *file
	order    int
	inSeries bool
	marks    []int // its returns before each later attempt; -1 if it was not yet there

	waiting          []scalar
	more, started    bool
	attempt, returns int
	time             float64 // of the scalar before
	lastRow          int64   // of its last return
}

// fill reports whether the stream has a next scalar, and finds the attempt of that.
func (f *stream) fill(s Source) (ok bool, err error) {
	for len(f.waiting) == 0 && f.more {
		if f.more, err = f.advance(true, func(x scalar) { f.waiting = append(f.waiting, x) }); err != nil {
			return false, s.fault([]*file{f.file}, err.Error())
		}
	}
	if len(f.waiting) == 0 {
		return false, nil
	}
	next := f.waiting[0]
	// A Monitor file that is appended to keeps its t_start, and its clock starts again.
	if s.Format == Monitor && next.time < f.time {
		f.attempt++
	}
	f.time = next.time
	for f.attempt < len(f.marks) && f.returns >= f.marks[f.attempt] && (f.marks[f.attempt] < 0 || f.returns == 0 && f.started || f.startsRow(next, s)) {
		f.attempt++
	}
	return true, nil
}

// startsRow reports whether a scalar cannot belong to the return before it.
func (f *stream) startsRow(x scalar, s Source) bool {
	return f.returns > 0 && (x.row != f.lastRow || f.names().all[x.name] == s.returnName())
}

// streams is a heap, with the one whose scalar came first on top.
type streams []*stream

func (h streams) Len() int      { return len(h) }
func (h streams) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *streams) Push(x any)   { *h = append(*h, x.(*stream)) }

func (h streams) Less(i, j int) bool {
	a, b := h[i], h[j]
	return cmp.Or(cmp.Compare(a.attempt, b.attempt), cmp.Compare(a.time, b.time), cmp.Compare(a.order, b.order)) < 0
}

func (h *streams) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

func (s Source) openStreams(c choice) (open streams, err error) {
	for i, f := range slices.Concat(c.series, c.beside) {
		next := &stream{cursor: s.open(f.path), file: f, order: i, inSeries: i < len(c.series), more: true}
		for _, held := range s.Attempts {
			returns, there := held[s.relative(f.path)]
			if !there {
				returns = -1
			}
			next.marks = append(next.marks, returns)
		}
		if ok, err := next.fill(s); err != nil {
			return nil, err
		} else if ok {
			heap.Push(&open, next)
		}
	}
	return open, nil
}

// merge hands the files' scalars to the assembly in the order in which they were written.
func (s Source) merge(c choice, a *assembly) error {
	open, err := s.openStreams(c)
	attempt, writers := 0, 0
	for err == nil && len(open) > 0 {
		f := open[0]
		if f.inSeries {
			// With no record of the attempts, a file that begins after all the others have ended is one.
			if f.attempt > attempt || s.Resumed && !f.started && writers == 0 && f.time > 0 {
				a.beginAttempt()
			}
			if attempt = f.attempt; !f.started {
				writers++
			}
		}
		x := f.waiting[0]
		name := f.names().all[x.name]
		if name == s.returnName() {
			f.returns, f.lastRow = f.returns+1, x.row
		}
		f.waiting, f.started = f.waiting[1:], true
		if err := a.add(name, x, f); err != nil {
			return err
		}
		var ok bool
		if ok, err = f.fill(s); ok {
			heap.Fix(&open, 0)
		} else if heap.Pop(&open); f.inSeries {
			writers--
		}
	}
	return err
}
