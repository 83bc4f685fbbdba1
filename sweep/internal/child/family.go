package child

import (
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"rlsweep/sweep/internal/machine"
)

// Family is all the programs of one job. It reaches them through the context, since
// they are started behind interfaces that know nothing of jobs.
type Family struct {
	Log io.Writer // gets their stderr; it must be safe for concurrent use
	// Variables as KEY=VALUE. This process's own beat Defaults, and Env beats those.
	Defaults, Env []string
	PythonPath    []string // folders that come first on it
	Launch        Launch
	Patient       bool // no timeout applies, as someone is debugging

	// Prepare, if set, may change each command that has no folder of its own.
	Prepare func(*Command) error

	mu       sync.Mutex
	programs []string
	living   []int // their keepers
	spent    time.Duration
}

type familyKey struct{}

// Adopt returns a context whose programs belong to the family.
func (f *Family) Adopt(ctx context.Context) context.Context {
	return context.WithValue(ctx, familyKey{}, f)
}

func familyOf(ctx context.Context) *Family {
	if f, ok := ctx.Value(familyKey{}).(*Family); ok {
		return f
	}
	return &Family{Log: io.Discard}
}

func (f *Family) join(program string, keeper int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.living = append(f.living, keeper); !slices.Contains(f.programs, program) {
		f.programs = append(f.programs, program)
	}
}

func (f *Family) leave(keeper int, spent time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.living = slices.DeleteFunc(f.living, func(pid int) bool { return pid == keeper })
	f.spent += spent
}

// Programs names each program that was started, once.
func (f *Family) Programs() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.programs)
}

// CPUTime is what the programs, and all that they started, have used so far.
func (f *Family) CPUTime() time.Duration {
	f.mu.Lock()
	defer f.mu.Unlock()
	total := f.spent
	for _, keeper := range f.living {
		total += machine.TreeTime(keeper)
	}
	return total
}

func (f *Family) limit(timeout time.Duration) time.Duration {
	if f.Patient {
		return 0
	}
	return timeout
}
