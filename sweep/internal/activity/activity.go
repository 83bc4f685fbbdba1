// Package activity lets a run say which jobs it has under way, so that another
// process, on any node, can show them. It is advice only: at most it has a job
// wait, and a failure to write is not an error.
//
// Each run keeps rewriting one small file in state/running, and removes it at its end. A killed
// run cannot, so readers believe a file only while its process lives, or while it is fresh (read.go),
// and the next run removes it.
package activity

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"rlsweep/results"
	"rlsweep/results/disk"
	"rlsweep/slurm"
)

const (
	// A run writes at most once a tick, to spare the shared filesystem, and at
	// least once a heartbeat, to show that it is alive.
	tick      = 500 * time.Millisecond
	heartbeat = 30 * time.Second
	lifetime  = 4 * heartbeat
	// Progress alone is reported at a tenth of the run's age, and at least this often.
	slowestProgress = 10 * time.Second
)

// Report is what one run last said.
type Report struct {
	Run      string     `json:"run,omitempty"` // its file's name
	Host     string     `json:"host"`
	PID      int        `json:"pid"`
	Task     string     `json:"task,omitempty"` // ARRAY_INDEX, in a Slurm array
	Jobs     []string   `json:"jobs"`
	Time     time.Time  `json:"time,omitzero"`      // by its host's clock
	Restarts int        `json:"restarts,omitempty"` // of its task
	Progress []Progress `json:"progress,omitempty"`
}

// Progress is how far a running job has come.
type Progress struct {
	JobID        string   `json:"job_id"`
	Episodes     int      `json:"episodes"`
	Steps        int      `json:"steps"`
	RecentReturn *float64 `json:"recent_return"`
	Share        float64  `json:"share"` // of the job; 0 if its length is not known
	SecondsLeft  float64  `json:"seconds_left"`
}

// Reporter keeps a run's report fresh. It is safe for concurrent use.
type Reporter struct {
	folder     *results.Folder
	path       string
	release    func()
	stop, done chan struct{}
	writing    sync.Mutex // so that no report replaces a later one

	mu      sync.Mutex
	jobs    map[string]func() Progress
	changed bool
}

// Start begins reporting into a run folder, until Close.
func Start(runDir string) *Reporter {
	folder := results.Open(runDir, "")
	r := &Reporter{
		folder: folder,
		path:   filepath.Join(folder.Path(results.RunningDir), rand.Text()+".json"),
		stop:   make(chan struct{}),
		done:   make(chan struct{}),
		jobs:   map[string]func() Progress{},
	}
	r.release = folder.Anchor()
	removeDead(folder)
	go r.loop()
	return r
}

// Begin notes that a job is under way, and how to learn its progress.
func (r *Reporter) Begin(jobID string, progress func() Progress) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.jobs[jobID], r.changed = progress, true
}

// End notes that a job is no longer under way, whatever came of it.
func (r *Reporter) End(jobID string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.jobs, jobID)
	r.changed = true
}

// Close withdraws the report.
func (r *Reporter) Close() {
	close(r.stop)
	<-r.done
	_ = r.folder.Remove(r.path)
	r.release()
}

func (r *Reporter) loop() {
	defer close(r.done)
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var written time.Time
	began := time.Now()
	for {
		select {
		case <-r.stop:
			return
		case now := <-ticker.C:
			period := heartbeat
			busy, changed := r.state()
			if busy {
				period = min(now.Sub(began)/10, slowestProgress)
			}
			if changed || now.Sub(written) >= period {
				r.report()
				written = now
			}
		}
	}
}

func (r *Reporter) state() (busy, changed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.jobs) > 0, r.changed
}

func (r *Reporter) current() (report Report) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.changed = false
	report.Jobs = slices.Sorted(maps.Keys(r.jobs))
	for _, id := range report.Jobs {
		report.Progress = append(report.Progress, r.jobs[id]())
	}
	return report
}

// report replaces the file without a sync, since a crash makes it worthless anyway.
func (r *Reporter) report() Report {
	r.writing.Lock()
	defer r.writing.Unlock()
	report := r.current()
	report.Run, report.PID, report.Time = filepath.Base(r.path), os.Getpid(), time.Now()
	report.Host, _ = os.Hostname()
	if task, restarts, err := slurm.CurrentTask(); err == nil {
		report.Task, report.Restarts = task.Name(), restarts
	}
	if text, err := json.Marshal(report); err == nil {
		_ = r.folder.Publish(r.path, disk.Options{Unsynced: true}, disk.Bytes(text))
	}
	return report
}
