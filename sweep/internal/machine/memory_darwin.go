package machine

import (
	"math"
	"time"

	"golang.org/x/sys/unix"
)

func systemMemory() float64 {
	bytes, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return math.Inf(1)
	}
	return float64(bytes)
}

// macOS does not hold Go's heap to "ulimit -v" or "ulimit -d".
func headroom() float64 { return math.Inf(1) }

// Without /proc, nothing is known of other processes.

// Suspended reports whether a signal has stopped a process.
func Suspended(int) bool { return false }

// TreeMemory is how many bytes a process and all below it hold.
func TreeMemory(int) float64 { return 0 }

// TreeTime is the CPU time of a process and its descendants.
func TreeTime(int) time.Duration { return 0 }

// Children is nil, as only Linux lists them.
func Children(int) []int { return nil }
