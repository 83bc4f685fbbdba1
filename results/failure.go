package results

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"rlsweep/results/disk"
	"rlsweep/rl"
)

// ErrUnread marks the failure of a job whose program ended well, but whose logs could not be read.
// That says nothing of its config.
var ErrUnread = errors.New("its logs could not be read")

// Failure says why a job's last attempt ended early.
type Failure struct {
	Job      Job       `json:"job"`
	Diverged bool      `json:"diverged"`
	Message  string    `json:"message"`
	Host     string    `json:"host"`
	Time     time.Time `json:"time"`
	Array    string    `json:"array,omitempty"`  // the Slurm array that made the attempt, if any
	Tries    int       `json:"tries,omitempty"`  // how many attempts have failed for an outside reason
	Unread   bool      `json:"unread,omitempty"` // the program ended well, and its logs could not be read

	Evaluations []byte `json:"evaluations,omitempty"` // a diverged job's, as a Parquet file
}

// Since tells whether the attempt was a given array's, or came after that was made.
// A task's time is never compared, since its node's clock may be off.
func (f Failure) Since(array string, made time.Time) bool {
	if f.Array != "" {
		return f.Array == array
	}
	return f.Time.After(made)
}

type failureRecord struct {
	stamp
	Failure
}

// Failures are the records of jobs that failed or diverged.
type Failures struct{ folder *Folder }

// Failures returns the folder's failures.
func (f *Folder) Failures() Failures { return Failures{f} }

// Save records that a job failed for an outside reason. It stays to do.
func (r Failures) Save(job Job, cause error) error {
	before, _ := readFailure(r.folder.Path(failedDir, job.ID+jsonExt)) // none, the first time
	return r.record(failedDir, Failure{Job: job, Message: cause.Error(), Tries: before.Tries + 1, Unread: errors.Is(cause, ErrUnread)})
}

// SaveDiverged records that a job's numbers diverged, and keeps the episodes
// that it had played.
func (r Failures) SaveDiverged(job Job, cause error, partial rl.Result, attempts ...Attempt) error {
	// The record matters more than the rows, so it is written even if they cannot be.
	var err error
	if len(partial.Episodes) > 0 {
		rows := r.folder.episodesFile(job, partial, slices.Values(partial.Episodes), attempts)
		err = r.folder.Publish(r.folder.Path(divergedDir, job.ID+parquetExt), disk.Options{}, rows)
	}
	failure := Failure{Job: job, Diverged: true, Message: cause.Error()}
	if len(partial.Evaluations) > 0 && err == nil {
		failure.Evaluations, err = r.folder.evaluationsFile(job, partial)
	}
	return errors.Join(err, r.record(divergedDir, failure))
}

func (r Failures) record(dir string, failure Failure) error {
	failure.Host, _ = os.Hostname() // a hint that may be missing
	failure.Array = os.Getenv("SLURM_ARRAY_JOB_ID")
	failure.Time = time.Now().UTC().Truncate(time.Second)
	data, err := json.MarshalIndent(failureRecord{r.folder.stamp(), failure}, "", "  ")
	if err == nil {
		err = r.folder.publish(r.folder.Path(dir, failure.Job.ID+jsonExt), append(data, '\n'))
	}
	if err != nil {
		return fmt.Errorf("recording the failure of job %s in %s: %w", failure.Job.ID, r.folder.dir, err)
	}
	return nil
}

// Read returns the record of a job that is [Diverged] or [Failed].
func (r Failures) Read(jobID string) (Failure, error) {
	data, path, err := r.folder.jobRecord(divergedDir, jobID, jsonExt)
	if errors.Is(err, fs.ErrNotExist) {
		data, path, err = r.folder.jobRecord(failedDir, jobID, jsonExt)
	}
	failure, err := decodeFailure(data, err)
	return failure, r.folder.Unreadable(path, err)
}

// DivergencePath is where the record of a diverged job lies.
func (r Failures) DivergencePath(jobID string) string {
	return r.folder.Path(divergedDir, jobID+jsonExt)
}

// Divergence reads the record of a diverged job. An error is about [Failures.DivergencePath].
func (r Failures) Divergence(jobID string) (Failure, error) {
	data, _, err := r.folder.jobRecord(divergedDir, jobID, jsonExt)
	failure, err := decodeFailure(data, err)
	return failure, cmp.Or(err, checkOwner(failure.Job, jobID))
}

func readFailure(path string) (Failure, error) { return decodeFailure(os.ReadFile(path)) }

// decodeFailure takes the outcome of a read.
func decodeFailure(data []byte, err error) (Failure, error) {
	if err != nil {
		return Failure{}, err
	}
	var record failureRecord
	if err := json.Unmarshal(data, &record); err != nil {
		return Failure{}, err
	}
	return record.Failure, record.check()
}

func (r Failures) forget(jobID string) error {
	return errors.Join(
		r.folder.Remove(r.folder.Path(failedDir, jobID+jsonExt)),
		r.folder.Remove(r.DivergencePath(jobID)),
		r.folder.Remove(r.folder.Path(divergedDir, jobID+parquetExt)),
	)
}
