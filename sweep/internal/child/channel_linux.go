package child

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// briefWait is how long a thread waits without telling Go's scheduler. The scheduler would
// hand its processor to another thread and back, which costs more than a quick environment's step.
// The wait ends after the kernel's next tick, since setting a timer for earlier costs as much again.
const briefWait = 20 * time.Millisecond

// readSoon reads what arrives within a brief wait, and returns 0 if that is nothing.
func readSoon(descriptor int, data []byte) int {
	wanted := unix.PollFd{Fd: int32(descriptor), Events: unix.POLLIN}
	limit := unix.NsecToTimespec(int64(briefWait))
	_, _, _ = unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&wanted)), 1, uintptr(unsafe.Pointer(&limit)), 0, 0, 0)
	return transfer(unix.SYS_READ, descriptor, data)
}

// writeAtOnce writes what a descriptor that never blocks has room for.
func writeAtOnce(descriptor int, data []byte) int { return transfer(unix.SYS_WRITE, descriptor, data) }

func transfer(call uintptr, descriptor int, data []byte) int {
	n, _, failure := unix.RawSyscall(call, uintptr(descriptor), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
	if failure != 0 {
		return 0
	}
	return int(n)
}
