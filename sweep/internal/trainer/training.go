package trainer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"rlsweep/results"
	"rlsweep/results/disk"
	"rlsweep/sweep/internal/trainer/internal/scriptlog"
)

// training is the record of one run of a program, over all its attempts.
type training struct {
	JobID    string            `json:"job_id"` // whose folder has its logs
	Ended    bool              `json:"ended"`  // and well
	Seconds  float64           `json:"seconds"`
	Attempts []results.Attempt `json:"attempts,omitempty"`
	Findable bool              `json:"findable"` // it was started in that folder, or told of it
	Cut      bool              `json:"cut"`      // what it printed was too much to keep
	// Retrained says that the user had it run again for logs that could not be read. If they still cannot, the program is at fault.
	Retrained bool `json:"retrained,omitempty"`
	// Spent lists the jobs that have had their outcome from it. If one runs again, so does the program.
	Spent []string `json:"spent,omitempty"`

	// For the [scriptlog.Source].
	Marks []map[string]int  `json:"marks,omitempty"`
	Stale map[string]string `json:"stale,omitempty"`

	folder *results.Folder
	files  results.TrainingFiles
}

func (j Job) loadTraining() *training {
	t := &training{folder: j.Folder, files: j.Folder.TrainingFiles(cmp.Or(j.Training, j.JobID))}
	text, _ := os.ReadFile(t.files.Record)
	if json.Unmarshal(text, t) != nil || t.JobID != filepath.Base(t.JobID) {
		t.reset(j.JobID)
	}
	return t
}

func (t *training) reset(jobID string) { *t = training{JobID: jobID, folder: t.folder, files: t.files} }

// save may fail: the program then merely runs again.
func (t *training) save() {
	if text, err := json.Marshal(t); err == nil {
		_ = t.folder.Publish(t.files.Record, disk.Options{}, disk.Bytes(text))
	}
}

func (t *training) forgetOutput() {
	_ = t.folder.Remove(t.files.Printed) // opening them tells of a fault
	_ = t.folder.Remove(t.files.Logged)
}

// canRead reports whether the program has ended well, and left what the settings would read.
func (s *Settings) canRead(t *training, job Job) bool {
	_, gone := os.Stat(t.folder.JobFiles(t.JobID).Dir)
	switch {
	case !t.Ended || job.Afresh || s.Read.Format == "" || slices.Contains(t.Spent, job.JobID):
		return false
	case s.logsOutside():
		return true
	case s.readsFiles() && t.Findable:
		return gone == nil
	}
	return !t.Cut && s.Read.Path == "" && (s.Read.Format == scriptlog.Text || s.Read.Format == scriptlog.JSONLines) || s.Read.Format == scriptlog.Wandb
}

// begin prepares the record for a start of the program, and says whose folder that gets.
func (s *Settings) begin(t *training, job Job) (owner string) {
	own, retrained := job.Folder.JobFiles(job.JobID).Dir, job.Afresh && t.Ended
	if _, gone := os.Stat(job.Folder.JobFiles(t.JobID).Dir); !s.Resume || gone != nil || t.JobID != job.JobID && t.Ended {
		if target, err := os.Readlink(own); err == nil && target == t.JobID {
			_ = os.Remove(own) // else making the folder tells of it
		}
		t.reset(job.JobID)
		t.forgetOutput()
	}
	t.Retrained = retrained
	t.Ended, t.Spent, t.Findable = false, nil, s.startsInDir(job.Request) || s.toldOfDir(job.Request) || s.Resume
	return t.JobID
}

// Finish comes once a job's outcome is stored. It removes what was kept for another attempt.
func (s *Settings) Finish(job Job) {
	t, id := job.loadTraining(), job.JobID
	job.JobID = t.JobID
	job.forgetRows()
	if s.Read.Format == "" {
		t.forgetOutput()
		t.Cut = true
	}
	if t.JobID != id {
		_ = os.Symlink(t.JobID, job.Folder.JobFiles(id).Dir) // a convenience
	}
	if t.Spent = append(t.Spent, id); s.HasDir(job.Request) {
		t.save()
	} else {
		_ = job.Folder.Remove(t.files.Record)
	}
}

// Discard sets aside all that a job's program has done.
func Discard(job Job) {
	t := job.loadTraining()
	job.JobID = t.JobID
	_ = job.startOver() // the next attempt meets the same fault, and tells of it
	_ = job.Folder.Remove(t.files.Record)
}

// output keeps what a program prints, without its colours, for a read that may yet be mended to want it.
// It makes no file until there is something. It is safe for concurrent use.
type output struct {
	path string
	most int

	mu      sync.Mutex
	file    *os.File
	written int
	cut     bool
}

var colours = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]")

func (s *Settings) newOutput(t *training) *output {
	const mostUnread = 16 << 20
	if s.Read.Path == "" && (s.Read.Format == scriptlog.Text || s.Read.Format == scriptlog.JSONLines) {
		return &output{path: t.files.Printed, most: 4 * maxReportBytes}
	}
	return &output{path: t.files.Printed, most: mostUnread}
}

func (o *output) Write(line []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	var err error
	if o.file == nil && !o.cut {
		o.file, err = os.OpenFile(o.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	}
	if o.written += len(line); err == nil && o.written <= o.most && !o.cut {
		if bytes.IndexByte(line, '\x1b') >= 0 {
			_, err = o.file.Write(colours.ReplaceAll(line, nil))
		} else {
			_, err = o.file.Write(line)
		}
	}
	o.cut = o.cut || err != nil || o.written > o.most
	return len(line), nil
}

// close reports whether anything is missing from the file.
func (o *output) close() (cut bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.file != nil && o.file.Close() != nil || o.cut
}
