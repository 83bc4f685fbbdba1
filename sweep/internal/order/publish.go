package order

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"rlsweep/results/disk"
)

// publish makes a file appear whole. A file that is there already stays, so
// racing writers all go on to read the same one.
func publish(path string, write func(io.Writer) error) error {
	return disk.Publish(disk.OS{}, path, disk.Options{KeepFirst: true}, write)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// SaveProgram copies the running program into the run folder, unless this build
// is there already, and returns the copy's path.
func SaveProgram(runDir string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(program)
	path := filepath.Join(root(runDir), "programs", hex.EncodeToString(sum[:8]), "sweep")
	if exists(path) {
		return path, nil
	}
	return path, disk.Publish(disk.OS{}, path, disk.Options{KeepFirst: true, Executable: true}, disk.Bytes(program))
}

// patience is how long tasks wait for the one that is preparing their work
// before they take it for dead.
const patience = 2 * time.Minute

// Prepare has one of an array's tasks call prepare, which must end with
// SaveSettings, while the others wait.
func (o Order) Prepare(ctx context.Context, prepare func() error) error {
	return once(ctx, o.path(settingsFile), prepare)
}

// once calls create unless path exists or comes to. The claim only spares
// hundreds of tasks the same work; publish is what makes them agree.
func once(ctx context.Context, path string, create func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	claim := path + ".claim"
	deadline := time.Now().Add(patience)
	for !exists(path) && errors.Is(os.Mkdir(claim, 0o777), fs.ErrExist) && time.Now().Before(deadline) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(250 * time.Millisecond):
		}
	}
	defer func() { _ = os.Remove(claim) }() // another task may have
	if exists(path) {
		return nil
	}
	return create()
}
