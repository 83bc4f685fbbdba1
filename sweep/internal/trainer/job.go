package trainer

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"rlsweep/results"
	"rlsweep/results/disk"
	"rlsweep/sweep/internal/activity"
)

// Job is what a program is asked for, and the run that this is part of.
type Job struct {
	Request
	Folder  *results.Folder
	Attempt activity.Follower
}

// Finish removes a job's kept rows, once its outcome is stored.
func Finish(folder *results.Folder, jobID string) {
	_ = folder.Remove(folder.JobFiles(jobID).Rows) // what stays behind only takes room
	_ = folder.Remove(folder.JobFiles(jobID).History)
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
	Finish(j.Folder, j.JobID)
	dir := j.Folder.JobFiles(j.JobID).Dir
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
