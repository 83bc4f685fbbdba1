package trainer

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"

	"rlsweep/results"
	"rlsweep/results/disk"
	"rlsweep/rl"
	"rlsweep/sweep/internal/activity"
	"rlsweep/sweep/internal/code"
)

// Job is what a program is asked for, and the run that this is part of.
type Job struct {
	Request
	Training string // an id that jobs share if they differ only in reading
	Folder   *results.Folder
	Attempt  activity.Follower
	Starting func(commandLine string) // may be nil
	Code     *code.Use                // nil if the program's code is not watched

	Afresh    bool // the program runs again, even if it has ended well
	MostBytes int  // of memory for reading its logs; 0 for no limit

	record *training
}

// Result is what a program has reported. Its episodes may be too many to hold.
type Result struct {
	Episodes    iter.Seq[rl.Episode]
	Evaluations []rl.Evaluation
}

// forgetRows removes a job's kept rows. What stays behind only takes room.
func (j Job) forgetRows() {
	files := j.Folder.JobFiles(j.JobID)
	_ = j.Folder.Remove(files.Rows)
	_ = j.Folder.Remove(files.History)
}

// makeDir returns the job's own folder, by a path that holds wherever the program goes.
func (j Job) makeDir() (string, error) {
	dir, err := filepath.Abs(j.Folder.JobFiles(j.JobID).Dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return "", fmt.Errorf("making the job's folder: %w", err)
	}
	return dir, nil
}

const setAsideExt = ".earlier"

// startOver forgets the job's rows, and sets its folder aside in place of the last that was.
func (j Job) startOver() error {
	j.forgetRows()
	dir := j.Folder.JobFiles(j.JobID).Dir
	return errors.Join(setAside(dir), setAside(dir+code.AboveExt))
}

func setAside(dir string) error {
	if files, err := os.ReadDir(dir); len(files) == 0 && (err == nil || errors.Is(err, os.ErrNotExist)) {
		return nil
	}
	if err := errors.Join(os.RemoveAll(dir+setAsideExt), os.Rename(dir, dir+setAsideExt)); err != nil {
		return fmt.Errorf("setting the job's folder aside: %w", err)
	}
	return nil
}

// history is what a resuming job remembers beside its rows. No row depends on it.
type history struct {
	Furthest int               `json:"furthest"` // the most episodes that were ever kept
	Attempts []results.Attempt `json:"attempts"`
}

func (j Job) history() (h history) {
	text, _ := os.ReadFile(j.Folder.JobFiles(j.JobID).History)
	if json.Unmarshal(text, &h) != nil {
		return history{}
	}
	return h
}

func (j Job) saveHistory(furthest int) {
	if text, err := json.Marshal(history{furthest, j.Attempt.Attempts()}); err == nil {
		_ = j.Folder.Publish(j.Folder.JobFiles(j.JobID).History, disk.Options{Unsynced: true}, disk.Bytes(text))
	}
}
