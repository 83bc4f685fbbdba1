//go:build !linux

package child

import (
	"os"
	"syscall"
)

// Only Linux can adopt orphans. Elsewhere the keeper ends its process group,
// and a process that leaves the group escapes.

func executable() (string, error)            { return os.Executable() }
func adoptDescendants() *syscall.SysProcAttr { return nil }
func killDescendants()                       {}
