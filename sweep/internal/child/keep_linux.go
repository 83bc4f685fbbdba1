package child

import (
	"os"
	"rlsweep/sweep/internal/machine"
	"syscall"

	"golang.org/x/sys/unix"
)

// executable is this very program, even if its file has been replaced.
func executable() (string, error) { return "/proc/self/exe", nil }

// adoptDescendants makes orphans the keeper's children, so that it finds even
// those that left its process group. The attributes tie the program to the keeper.
func adoptDescendants() *syscall.SysProcAttr {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // without it the group is still killed
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}

// killDescendants kills the keeper's children, then the orphans that this leaves it.
func killDescendants() {
	for killed := true; killed; {
		killed = false
		for _, pid := range machine.Children(os.Getpid()) {
			if err := syscall.Kill(pid, syscall.SIGKILL); err != syscall.EPERM {
				killed = true
				_, _ = syscall.Wait4(pid, nil, 0, nil) // by id, since [reapUntil] may be reaping too
			}
		}
	}
}
