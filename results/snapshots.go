package results

import (
	"io"

	"rlsweep/results/disk"
)

// Snapshots are the whole states of unfinished jobs. They lie in the top folder, also for a rung's jobs.
type Snapshots struct{ folder *Folder }

// Snapshots returns the folder's snapshots.
func (f *Folder) Snapshots() Snapshots { return Snapshots{f} }

// Path is where the snapshot of that name lies.
func (s Snapshots) Path(name string) string { return s.folder.Top().Path(snapshotsDir, name) }

// Save replaces a snapshot. After an error it is as it was.
func (s Snapshots) Save(name string, content func(io.Writer) error) error {
	return s.folder.Top().Publish(s.Path(name), disk.Options{}, content)
}

// List returns the snapshots' names. What cannot be listed counts as absent.
func (s Snapshots) List() []string {
	names, _ := s.folder.Top().names(snapshotsDir)
	return names
}
