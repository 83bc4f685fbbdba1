package results

import (
	"fmt"
	"os"
	"syscall"
)

// Anchor ties f to the directory that its path leads to now, if there is one. Should that be moved or removed,
// writes fail, where they would else begin a second folder in its place. It comes before any concurrent use.
func (f *Folder) Anchor() (release func()) {
	held, err := os.Open(f.dir) // which keeps its number from being given to another
	if err != nil {
		return func() {}
	}
	f.anchor, _ = held.Stat()
	return func() { _ = held.Close() }
}

// CheckAnchor is the error for an anchored folder that is no longer at its path.
func (f *Folder) CheckAnchor() error {
	if f.anchor == nil {
		return nil
	}
	if now, err := os.Stat(f.dir); os.IsNotExist(err) || err == nil && !os.SameFile(now, f.anchor) {
		return movedError{f.Top().dir}
	}
	return nil
}

type movedError struct{ dir string }

func (e movedError) Error() string {
	return fmt.Sprintf("%s was moved or removed during the run; to go on, move it back, or give its new place with --out", e.dir)
}

// Unwrap makes it an error of the system's, which any other job would meet too.
func (movedError) Unwrap() error { return syscall.ESTALE }
