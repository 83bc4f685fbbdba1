package child

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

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
		for _, pid := range children("self") {
			if err := syscall.Kill(pid, syscall.SIGKILL); err != syscall.EPERM {
				killed = true
				_, _ = syscall.Wait4(pid, nil, 0, nil) // by id, since [reapUntil] may be reaping too
			}
		}
	}
}

// suspended reports whether a signal has stopped a keeper.
func suspended(pid int) bool {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status") // it may have ended
	return strings.Contains(string(status), "\nState:\tT")
}

// spentBelow is the CPU time of a process and its descendants, living or reaped.
func spentBelow(pid int) (total time.Duration) {
	const tick, firstTime, times = 10 * time.Millisecond, 11, 4    // utime, stime, cutime and cstime
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat") // it may have ended
	if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) >= firstTime+times {
		for _, field := range fields[firstTime:][:times] {
			ticks, _ := strconv.Atoi(field)
			total += time.Duration(ticks) * tick
		}
	}
	for _, below := range children(strconv.Itoa(pid)) {
		total += spentBelow(below)
	}
	return total
}

func children(process string) (pids []int) {
	lists, _ := filepath.Glob("/proc/" + process + "/task/*/children")
	for _, path := range lists {
		list, _ := os.ReadFile(path) // the thread may have ended
		for word := range strings.FieldsSeq(string(list)) {
			if pid, err := strconv.Atoi(word); err == nil {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}
