package child

import (
	"cmp"
	"regexp"
	"strings"
)

// crash follows a program's stderr, a line at a time, for what Python's faulthandler prints when
// compiled code crashes. That lists the innermost call first, so its end says nothing of the cause.
type crash struct {
	open, current bool   // within the dump, and within the stack of the thread that crashed
	inner, own    string // that stack's innermost call, and its innermost outside the installed libraries
}

var (
	crashStart  = regexp.MustCompile(`Fatal Python error: (?:Segmentation fault|Aborted|Bus error|Illegal instruction|Floating.point exception)$`)
	crashLine   = regexp.MustCompile(`^(?:  |Thread 0x|Current thread|Stack \(|Extension modules: )`)
	notUsersOwn = regexp.MustCompile(`/lib(?:64)?/python\d|^File "(?:<|gym_bridge/)`)
)

// takes reports whether a line is part of a dump.
func (c *crash) takes(line string) bool {
	switch call := strings.TrimSpace(line); {
	case crashStart.MatchString(line):
		*c = crash{open: true}
	case !c.open || !crashLine.MatchString(line):
		c.open = false
	case !strings.HasPrefix(line, " "):
		c.current = !strings.HasPrefix(line, "Thread")
	case c.current && strings.HasPrefix(call, "File "):
		c.inner = cmp.Or(c.inner, call)
		if c.own == "" && !notUsersOwn.MatchString(call) {
			c.own = call
		}
	}
	return c.open
}

// place is where the latest crash was, if there was one.
func (c *crash) place() string { return strings.TrimPrefix(cmp.Or(c.own, c.inner), "File ") }
