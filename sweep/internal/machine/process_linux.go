package machine

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Children lists the processes that a process has started, and that have not been reaped.
func Children(pid int) (pids []int) {
	lists, _ := filepath.Glob(procPath(pid, "task/*/children"))
	for _, path := range lists {
		list, _ := os.ReadFile(path) // the thread may have ended
		for word := range strings.FieldsSeq(string(list)) {
			if child, err := strconv.Atoi(word); err == nil {
				pids = append(pids, child)
			}
		}
	}
	return pids
}

// Suspended reports whether a signal has stopped a process.
func Suspended(pid int) bool { return strings.HasPrefix(status(pid, "State"), "T") }

// TreeMemory is how many bytes a process and all below it hold, apart from the
// files, such as libraries, that copies of it would share. It is 0 if unknown.
func TreeMemory(pid int) float64 {
	bytes := statusBytes(pid, "RssAnon") + statusBytes(pid, "RssShmem")
	for _, child := range Children(pid) {
		bytes += TreeMemory(child)
	}
	return bytes
}

// TreeTime is the CPU time of a process and its descendants, living or reaped.
func TreeTime(pid int) (total time.Duration) {
	const tick, firstTime, times = 10 * time.Millisecond, 11, 4 // utime, stime, cutime and cstime
	stat, _ := os.ReadFile(procPath(pid, "stat"))               // it may have ended
	if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) >= firstTime+times {
		for _, field := range fields[firstTime:][:times] {
			ticks, _ := strconv.Atoi(field)
			total += time.Duration(ticks) * tick
		}
	}
	for _, child := range Children(pid) {
		total += TreeTime(child)
	}
	return total
}

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// status reads a field of a process's status, which is empty if the process has ended.
func status(pid int, field string) string {
	text, _ := os.ReadFile(procPath(pid, "status"))
	_, rest, _ := strings.Cut(string(text), "\n"+field+":")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}

func statusBytes(pid int, field string) float64 {
	kibibytes, _ := strconv.ParseFloat(strings.TrimSuffix(status(pid, field), " kB"), 64)
	return kibibytes * 1024
}
