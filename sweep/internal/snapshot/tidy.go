package snapshot

import (
	"os"
	"path/filepath"
	"time"

	"rlsweep/results"
	"rlsweep/sweep/internal/plan"
)

// abandonedAge is when a snapshot that no job has touched counts as that of a job which its grid has dropped.
const abandonedAge = 30 * 24 * time.Hour

// Finish removes the snapshots that a job no longer needs, once its outcome is stored
// after so many steps. What stays behind, here and below, only takes room.
func (j Job) Finish(steps int) {
	remove := func(name string) { _ = j.Folder.Remove(j.Folder.Snapshots().Path(name)) }
	if remove(j.ID); j.Promoted {
		return
	}
	remove(j.Lineage + rungExt)
	if kept := peek(j.Folder.Snapshots().Path(j.Lineage + keptExt)); !j.Keep && kept.Steps > 0 && kept.Steps <= steps {
		remove(j.Lineage + keptExt)
	}
}

// Tidy removes the snapshots that are not wanted now that these jobs are settled:
// done, diverged, or dropped by halving. It also removes abandoned ones.
func Tidy(catalog plan.Catalog, folder *results.Folder, settled []plan.Job) {
	present, outlasting := map[string]bool{}, false
	for _, name := range folder.Snapshots().List() {
		present[name], outlasting = true, outlasting || filepath.Ext(name) != ""
	}
	remove := func(name string) {
		if present[name] {
			delete(present, name)
			_ = folder.Remove(folder.Snapshots().Path(name))
		}
	}
	for _, job := range settled {
		if remove(job.ID); !outlasting || job.Config.Saving.Promoted {
			continue
		}
		if setup, err := catalog.Restore(job.Config.Params); err == nil {
			lineage := results.JobID(setup.Lineage, job.Seed)
			remove(lineage + rungExt)
			if kept := lineage + keptExt; present[kept] && !job.Config.Saving.Keep && peek(folder.Snapshots().Path(kept)).JobID == job.ID {
				remove(kept)
			}
		}
	}
	for name := range present {
		if filepath.Ext(name) == keptExt {
			continue
		}
		if info, err := os.Stat(folder.Snapshots().Path(name)); err == nil && time.Since(info.ModTime()) > abandonedAge {
			remove(name)
		}
	}
}
