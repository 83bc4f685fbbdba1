package machine

import (
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// headroom is what "ulimit -v" and "ulimit -d" leave for the heap to grow by. They
// count mappings, of which Go's runtime starts with hundreds of MiB that it never uses.
func headroom() float64 {
	// The heap grows by such steps. Small jobs fit in what is left of the last one.
	const addressStep, dataStep, least = 64 << 20, 4 << 20, 8 << 20
	return max(least, min(left(unix.RLIMIT_AS, "VmSize", addressStep), left(unix.RLIMIT_DATA, "VmData", dataStep)))
}

func left(resource int, field string, step float64) float64 {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil || limit.Cur == unix.RLIM_INFINITY {
		return math.Inf(1)
	}
	return step * math.Floor((float64(limit.Cur)-statusBytes(os.Getpid(), field))/step)
}
