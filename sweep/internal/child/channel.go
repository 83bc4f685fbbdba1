package child

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// Channel is a pair of named pipes to a process that a [Reusable] has started. They have
// names because a launcher may close the descriptors that it inherits. They bypass Go's
// poller, which would wake two more threads for every reply.
type Channel struct {
	to                *Reusable
	requests, replies int
	usualWait         time.Duration // for a reply, as a moving average
}

// quickReply is the longest usual wait for which a thread keeps its processor; see [readSoon].
// Other jobs need that processor if the replies are slow.
const quickReply = time.Millisecond

// Connect makes the pipes in a private folder, and has open make the program open them: the
// first for reading, the second for writing. The folder is gone when Connect returns.
func (r *Reusable) Connect(open func(requests, replies string) error) (*Channel, error) {
	dir, err := os.MkdirTemp("", "sweep-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	requests, replies := filepath.Join(dir, "requests"), filepath.Join(dir, "replies")

	c := &Channel{to: r, requests: -1, replies: -1}
	// A pipe opens for writing only while it has a reader.
	placeholder, err := makePipe(requests)
	if err == nil {
		defer func() { _ = unix.Close(placeholder) }()
		c.requests, err = unix.Open(requests, unix.O_WRONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	}
	if err == nil {
		c.replies, err = makePipe(replies)
	}
	if err == nil {
		err = open(requests, replies)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// makePipe makes a named pipe, and opens it for reading.
func makePipe(path string) (descriptor int, err error) {
	if err := unix.Mkfifo(path, 0o600); err != nil {
		return -1, &os.PathError{Op: "mkfifo", Path: path, Err: err}
	}
	return unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
}

// Send writes a request. A process that has ended is no error here, as Receive will tell.
func (c *Channel) Send(data []byte) {
	data = data[writeAtOnce(c.requests, data):]
	for len(data) > 0 {
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(c.requests), Events: unix.POLLOUT}}, -1) // the write will fail alike
		n, err := unix.Write(c.requests, data)
		if err == nil {
			data = data[n:]
		} else if err != unix.EINTR && err != unix.EAGAIN {
			return
		}
	}
}

// Receive reads some bytes. It gives io.EOF once the process has ended. If nothing comes
// within the timeout, which 0 turns off, it stops the whole program.
func (c *Channel) Receive(data []byte, timeout time.Duration) (n int, err error) {
	began := time.Now()
	if c.usualWait < quickReply {
		n = readSoon(c.replies, data)
	}
	if n == 0 {
		n, err = c.await(data, timeout)
	}
	c.usualWait += (time.Since(began) - c.usualWait) / 16
	return n, err
}

func (c *Channel) await(data []byte, timeout time.Duration) (n int, err error) {
	patience := c.to.patience(c.to.family.Load().limit(timeout))
	err = patience.wait(func(deadline time.Time) (err error) {
		n, err = c.readBefore(data, deadline)
		return err
	})
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return 0, c.to.Fail(c.to.silence(timeout))
	} else if err == nil && n == 0 {
		return 0, io.EOF
	}
	return n, err
}

func (c *Channel) readBefore(data []byte, deadline time.Time) (int, error) {
	for {
		n, err := unix.Read(c.replies, data)
		if err != unix.EAGAIN && err != unix.EINTR {
			return max(n, 0), err
		}
		milliseconds := -1
		if !deadline.IsZero() {
			milliseconds = int(max(0, time.Until(deadline).Milliseconds()+1))
		}
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(c.replies), Events: unix.POLLIN}}, milliseconds)
		if ready == 0 && err == nil {
			return 0, os.ErrDeadlineExceeded
		}
	}
}

// Close lets the process see the end of its requests.
func (c *Channel) Close() {
	for _, descriptor := range []int{c.requests, c.replies} {
		if descriptor >= 0 {
			_ = unix.Close(descriptor)
		}
	}
	c.requests, c.replies = -1, -1
}
