package results

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"rlsweep/results/disk"
)

// Logs hold what jobs' programs printed. They lie in the top folder, also for a rung's jobs.
type Logs struct{ folder *Folder }

// Logs returns the folder's logs.
func (f *Folder) Logs() Logs { return Logs{f} }

// Path is the file of what a job's programs printed.
func (l Logs) Path(jobID string) string { return l.folder.Top().Path(jobLogsDir, jobID+logExt) }

// Read returns what a job's programs printed.
func (l Logs) Read(jobID string) ([]byte, error) {
	later, err := os.ReadFile(l.Path(jobID))
	p := l.folder.Top().packed()
	pack := p.records[logMember(jobID)]
	if pack == "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return later, err
	}
	earlier, err := p.archives.Read(pack, logMember(jobID))
	return append(earlier, later...), l.folder.Unreadable(pack, err)
}

// Append adds to a job's log. A kill may leave only a part of text there.
func (l Logs) Append(jobID string, text []byte) error {
	if err := l.folder.CheckAnchor(); err != nil {
		return err
	}
	path := l.Path(jobID)
	made := l.folder.disk.MkdirAll(filepath.Dir(path))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return cmp.Or(made, err)
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

// Replace makes text the whole of a job's log.
func (l Logs) Replace(jobID string, text []byte) error {
	return l.folder.Top().Publish(l.Path(jobID), disk.Options{Unsynced: true}, disk.Bytes(text))
}
