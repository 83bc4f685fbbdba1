package remote

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"rlsweep/sweep/internal/child"
)

// worker is a process that holds some of a job's lanes; see scripts/gym_bridge/worker.py.
type worker struct {
	parent  *parent
	pid     int // 0 if the parent itself is the worker
	channel *child.Channel
	timeout time.Duration // for each step of a request
	lanes   int

	begun, sent []*lane // whose steps wait to be sent, and to be answered
	outgoing    []byte  // frames that go with the next request
	incoming    []byte
	failure     error // after which nothing is sent
}

func startWorker(p *parent, forked bool, timeout time.Duration) (*worker, error) {
	w := &worker{parent: p, timeout: timeout, incoming: make([]byte, 1<<12)}
	request := parentRequest{Op: "fork", Variables: p.variables}
	if !forked {
		request.Op, p.spoilt = "become", true
	}
	var err error
	w.channel, err = p.Connect(func(requests, replies string) error {
		var reply parentReply
		request.Requests, request.Replies = requests, replies
		err := p.Ask(request, &reply)
		w.pid = reply.PID
		return err
	})
	if err != nil {
		p.spoilt = true
	}
	return w, err
}

// ask sends one request, once the steps under way are answered. The reply is valid until the next.
func (w *worker) ask(kind uint32, request []byte, op string) ([]byte, error) {
	return w.askWithin(w.timeout, kind, request, op)
}

func (w *worker) askWithin(timeout time.Duration, kind uint32, request []byte, op string) ([]byte, error) {
	if w.collect(); w.failure != nil {
		return nil, w.failure
	}
	w.outgoing = append(appendHeader(w.outgoing, kind, len(request)), request...)
	w.flush()
	return w.receive(op, timeout)
}

func (w *worker) flush() {
	w.channel.Send(w.outgoing)
	w.outgoing = w.outgoing[:0]
}

// sendSteps sends all the steps that were begun, in one frame.
func (w *worker) sendSteps() {
	if len(w.begun) == 0 {
		return
	}
	if w.collect(); w.failure != nil {
		return
	}
	w.outgoing = appendHeader(w.outgoing, stepFrame, 8*len(w.begun)*(1+len(w.begun[0].action)))
	for _, l := range w.begun {
		w.outgoing = order.AppendUint64(w.outgoing, uint64(l.index))
	}
	for _, l := range w.begun {
		w.outgoing = appendNumbers(w.outgoing, l.action...)
	}
	w.flush()
	w.begun, w.sent = w.sent[:0], w.begun
}

// collect waits for the steps that were sent, and hands each to its lane.
func (w *worker) collect() {
	if len(w.sent) == 0 || w.failure != nil {
		return
	}
	reply, err := w.receive("step", w.timeoutFor(len(w.sent)))
	for _, l := range w.sent {
		if err == nil {
			reply, err = l.take(reply)
		}
	}
	w.sent = w.sent[:0]
}

// timeoutFor is the time that so many steps may take together, or 0 for no limit.
func (w *worker) timeoutFor(steps int) time.Duration {
	if w.timeout > math.MaxInt64/time.Duration(steps) {
		return 0
	}
	return w.timeout * time.Duration(steps)
}

// receive reads one reply to a request of that name.
func (w *worker) receive(op string, timeout time.Duration) ([]byte, error) {
	filled, length := 0, headerBytes
	for filled < length {
		n, err := w.channel.Receive(w.incoming[filled:], timeout)
		if errors.Is(err, io.EOF) {
			return nil, w.died(op)
		} else if err != nil {
			return nil, w.note(err)
		}
		if filled += n; filled >= headerBytes {
			length = headerBytes + int(order.Uint32(w.incoming[4:]))
			w.incoming = slices.Grow(w.incoming[:filled], max(0, length-filled))
			w.incoming = w.incoming[:cap(w.incoming)]
		}
	}
	reply := w.incoming[headerBytes:length]
	if order.Uint32(w.incoming) == failedFrame {
		return nil, w.refused(op, reply)
	}
	return reply, nil
}

func (w *worker) refused(op string, reason []byte) error {
	return w.fail(fmt.Errorf("refused %s: %.1000s", op, reason))
}

// died finds out how the worker ended.
func (w *worker) died(op string) error {
	if w.pid == 0 {
		return w.note(w.parent.Ended())
	}
	var reply parentReply
	if err := w.parent.Ask(parentRequest{Op: "wait", PID: w.pid}, &reply); err != nil {
		return w.note(err)
	}
	return w.note(w.parent.Lost(reply.Status, op))
}

// fail stops the parent and all its workers, and adds the end of their stderr to the fault.
func (w *worker) fail(fault error) error { return w.note(w.parent.Fail(fault)) }

func (w *worker) note(failure error) error {
	w.failure, w.parent.spoilt = failure, true
	return failure
}
