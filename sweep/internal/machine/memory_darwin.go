package machine

import (
	"math"

	"golang.org/x/sys/unix"
)

func systemMemory() float64 {
	bytes, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return math.Inf(1)
	}
	return float64(bytes)
}
