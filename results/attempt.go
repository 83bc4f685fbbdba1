package results

import (
	"encoding/json"
	"strconv"
	"time"
)

// The keys of an episodes file's metadata that say what made it.
const (
	cpuSecondsKey = "sweep.cpu_seconds"
	attemptsKey   = "sweep.attempts"
)

// Attempt is one process's part in making a job's rows.
type Attempt struct {
	ID         string            `json:"id"`
	Version    string            `json:"version"`
	Commit     string            `json:"commit,omitempty"` // of the program
	Host       string            `json:"host"`
	Processor  string            `json:"processor"`
	SlurmJob   string            `json:"slurm_job,omitempty"`
	UserCommit string            `json:"user_commit,omitempty"` // of the folder that the job ran in
	Software   map[string]string `json:"software,omitempty"`    // the versions of Python and its packages
	Began      time.Time         `json:"began"`
	Ended      time.Time         `json:"ended"`
	CPUSeconds float64           `json:"cpu_seconds"`
	Inherited  bool              `json:"inherited,omitempty"` // it was a shorter job's, from which this one went on
}

func noteAttempts(metadata map[string]string, attempts []Attempt) {
	if len(attempts) == 0 {
		return
	}
	var seconds float64
	for _, a := range attempts {
		seconds += a.CPUSeconds
	}
	text, _ := json.Marshal(attempts) // cannot fail on finite numbers
	metadata[attemptsKey], metadata[cpuSecondsKey] = string(text), strconv.FormatFloat(seconds, 'g', 6, 64)
}

// Version is that of the program that wrote the file.
func (j *JobFile) Version() string { return j.reader.Metadata(versionKey) }

// Attempts returns what made the file, or nil if that was not recorded.
func (j *JobFile) Attempts() (attempts []Attempt) {
	if json.Unmarshal([]byte(j.reader.Metadata(attemptsKey)), &attempts) != nil {
		return nil
	}
	return attempts
}

// CPUSeconds is what the job's rows cost, if that was recorded.
func (j *JobFile) CPUSeconds() (seconds float64, ok bool) {
	seconds, err := strconv.ParseFloat(j.reader.Metadata(cpuSecondsKey), 64)
	return seconds, err == nil && finite(seconds)
}
