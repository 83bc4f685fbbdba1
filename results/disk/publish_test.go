package disk_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"rlsweep/results/disk"
	"rlsweep/results/internal/disktest"
)

// split has each folder on a filesystem of its own.
type split struct{ *disktest.Faulty }

func (s split) Rename(from, to string) error {
	if filepath.Dir(from) != filepath.Dir(to) {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: syscall.EXDEV}
	}
	return s.Faulty.Rename(from, to)
}

func TestAFaultAtAnyStepLeavesTheOldFileOrTheNew(t *testing.T) {
	const piece, pieces = "0123456789", 20_000 // several buffers' worth
	stream := func(w io.Writer) (err error) {
		for i := 0; i < pieces && err == nil; i++ {
			_, err = io.WriteString(w, piece)
		}
		return err
	}
	for name, o := range map[string]disk.Options{
		"plain": {}, "first": {KeepFirst: true}, "durable": {Durable: true}, "across filesystems": {TempDir: t.TempDir()},
	} {
		want := strings.Repeat(piece, pieces)
		if o.KeepFirst {
			want = "old"
		}
		for k := 1; ; k++ {
			path, faulty := filepath.Join(t.TempDir(), "new", "file"), &disktest.Faulty{FailAt: k}
			if err := disk.Publish(&disktest.Faulty{}, path, o, disk.Bytes([]byte("old"))); err != nil {
				t.Fatal(err)
			}
			err := disk.Publish(split{faulty}, path, o, stream)
			got, _ := os.ReadFile(path)
			if faulty.Count >= k {
				if !errors.Is(err, syscall.ENOSPC) || string(got) != "old" && string(got) != want {
					t.Fatalf("%s: operation %d failed, which gave %v and %d bytes", name, k, err, len(got))
				}
				continue
			}
			if left, _ := os.ReadDir(filepath.Dir(path)); err != nil || string(got) != want || len(left) != 1 || k < 9 {
				t.Fatalf("%s: after %d operations: %v, %d bytes, and the files %v", name, k, err, len(got), left)
			}
			break
		}
	}
}
