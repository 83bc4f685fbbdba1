package child

import (
	"fmt"
	"regexp"
	"strings"
	"syscall"
)

// traceback follows a program's stderr, a line at a time, for the exception that ended it.
// Warnings and the noise of a shutdown may well come after that.
type traceback struct {
	exception string
	open      bool // the exception is the next line that is not indented
	ignored   bool // Python has said that it went on after this one
}

var syntaxError = regexp.MustCompile(`^(?:Syntax|Indentation|Tab)Error: `)

func (t *traceback) follow(line string) {
	switch {
	case strings.HasPrefix(line, "Exception ignored"):
		t.ignored = true
	case strings.HasPrefix(line, "Traceback (most recent call last)"):
		t.open = true
	case t.open && !strings.HasPrefix(line, " ") || syntaxError.MatchString(line):
		if !t.ignored {
			t.exception = fmt.Sprintf("%.300s", line)
		}
		t.open, t.ignored = false, false
	}
}

var likelyCauses = map[syscall.Signal]string{
	syscall.SIGKILL: "most likely for want of memory; ask for more, or set job_memory so that fewer jobs run at once",
	syscall.SIGSEGV: "a crash in compiled code; PYTHONFAULTHANDLER: 1 under variables shows where",
	syscall.SIGABRT: "with which compiled code gives up; its last words are below",
	syscall.SIGBUS:  "most likely as shared memory or a disk is full",
	syscall.SIGILL:  "most likely as a library was built for another processor; install it on this kind of node",
	syscall.SIGXCPU: "as it passed its limit on CPU time; raise ulimit -t",
}

var remedies = []struct {
	symptom *regexp.Regexp
	text    string
}{
	{regexp.MustCompile(`MUJOCO_GL|GLFW|\$?DISPLAY\b`), "to set a variable, write the like of variables: {MUJOCO_GL: egl} in the grid"},
	{regexp.MustCompile(`^ModuleNotFoundError`), "install it, or name the right interpreter with python in the grid"},
	{regexp.MustCompile(`unpack \(expected 5, got 4\)|reset\(\) got an unexpected keyword argument '(?:seed|options)'`), "that is the older Gym's interface; in Gymnasium, reset takes seed and options and returns two values, and step returns five"},
	{regexp.MustCompile(`CUDA out of memory|^MemoryError`), "with gpus_per_job or job_memory, fewer jobs run at once"},
}

func remedy(text string) string {
	for _, r := range remedies {
		if r.symptom.MatchString(text) {
			return " (" + r.text + ")"
		}
	}
	return ""
}
