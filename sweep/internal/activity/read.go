package activity

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"rlsweep/results"
)

// Read returns the reports of the runs that seem alive. A run that was killed on
// another host still counts for two minutes.
//
// Nodes' clocks differ, so no two are compared. A report of this host's is aged by
// this host's clock, and another's by the filesystem's. Since Lustre and GPFS date
// a file by its writer's clock, the latest report of one of runningTasks counts at any age.
func Read(runDir string, runningTasks ...string) []Report {
	folder := results.Open(runDir, "")
	entries, _ := os.ReadDir(folder.Path(results.RunningDir))
	host, _ := os.Hostname()
	folderNow := sync.OnceValue(folder.Now)
	var reports []Report
	ofTask := map[string]Report{}
	for _, entry := range entries {
		var report Report
		info, infoErr := entry.Info()
		text, err := os.ReadFile(filepath.Join(folder.Path(results.RunningDir), entry.Name()))
		switch {
		case infoErr != nil || err != nil || filepath.Ext(entry.Name()) != ".json" || json.Unmarshal(text, &report) != nil:
		case report.diedOn(host):
		case report.Task != "" && slices.Contains(runningTasks, report.Task):
			if latest, ok := ofTask[report.Task]; !ok || report.follows(latest) {
				ofTask[report.Task] = report
			}
		case report.Host == host && !report.Time.IsZero():
			if time.Since(report.Time) <= lifetime {
				reports = append(reports, report)
			}
		case folderNow().Sub(info.ModTime()) <= lifetime:
			reports = append(reports, report)
		}
	}
	for _, report := range ofTask {
		reports = append(reports, report)
	}
	return reports
}

func (r Report) diedOn(host string) bool {
	return r.Host == host && errors.Is(syscall.Kill(r.PID, 0), syscall.ESRCH)
}

// removeDead clears up after killed runs. One that is taken for dead in error writes its file again.
func removeDead(folder *results.Folder) {
	const silence = 5 * lifetime // which allows for clocks that differ
	entries, _ := os.ReadDir(folder.Path(results.RunningDir))
	host, _ := os.Hostname()
	folderNow := sync.OnceValue(folder.Now)
	for _, entry := range entries {
		var report Report
		path := folder.Path(results.RunningDir, entry.Name())
		info, err := entry.Info()
		if err != nil || filepath.Ext(path) != ".json" {
			continue
		}
		text, _ := os.ReadFile(path)
		if json.Unmarshal(text, &report) == nil && report.diedOn(host) || time.Since(info.ModTime()) > silence && folderNow().Sub(info.ModTime()) > silence {
			_ = folder.Remove(path) // what stays does no harm
		}
	}
}

// follows orders two reports of one task. Those of one start come from one host.
func (r Report) follows(other Report) bool {
	return r.Restarts > other.Restarts || r.Restarts == other.Restarts && r.Time.After(other.Time)
}
