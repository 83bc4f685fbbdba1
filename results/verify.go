package results

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"rlsweep/results/disk"
)

// Fault is a file that is damaged, missing or foreign.
type Fault struct {
	Path    string `json:"path"`
	JobID   string `json:"job_id,omitempty"` // the job that must run again, if any
	Problem string `json:"problem"`
	Remedy  string `json:"remedy"`
}

// Verify reads every result, checkpoint, failure record and plan, and returns
// what is wrong with them, sorted by path. It changes nothing, and fails only if ctx ends.
func (f *Folder) Verify(ctx context.Context) ([]Fault, error) {
	v := &verifier{Folder: f, ctx: ctx}
	v.checkPacks()
	v.each(episodesDir, v.unlessPacked(episodesDir, func(path string) { v.checkRows(path, episodeColumns) }))
	v.each(evalsDir, v.unlessPacked(evalsDir, v.checkEvals))
	v.each(checkpointsDir, v.unlessPacked(checkpointsDir, v.checkCheckpoints))
	if v.each(stateDir, func(string) {}) {
		v.checkState()
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	slices.SortFunc(v.faults, func(a, b Fault) int { return strings.Compare(a.Path, b.Path) })
	return v.faults, nil
}

type verifier struct {
	*Folder
	ctx    context.Context
	faults []Fault
}

// each checks all that a folder holds, or reports why it cannot.
func (v *verifier) each(dir string, check func(path string)) (listed bool) {
	path := v.Path(dir)
	names, err := v.names(dir)
	if target, linkErr := os.Readlink(path); linkErr == nil && !exists(path) {
		v.faults = append(v.faults, Fault{
			Path: path, Problem: "it is a link to " + target + ", which cannot be reached",
			Remedy: "mount or restore that; or delete the link, and run the grid again",
		})
		return false
	}
	if errors.Is(err, syscall.ENOTDIR) {
		err = fmt.Errorf("a folder belongs here, and %w", errForeign)
	}
	v.report(path, "", "it", err)
	for _, name := range names {
		if v.ctx.Err() == nil && !disk.IsTemporary(name) {
			check(v.Path(dir, name))
		}
	}
	return err == nil
}

func (v *verifier) checkState() {
	v.each(divergedDir, v.checkFailure)
	v.each(failedDir, v.checkFailure)
	v.each(plannedDir, v.checkPlan)
	v.each(receiptsDir, func(dir string) {
		if filepath.Base(dir) == format2Mark {
			return
		}
		v.each(filepath.Join(receiptsDir, filepath.Base(dir)), func(path string) {
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				v.report(path, "", "it", syscall.EISDIR)
			}
		})
	})
	v.each(rungsDir, func(dir string) {
		if v.each(filepath.Join(rungsDir, filepath.Base(dir)), func(string) {}) {
			faults, _ := Open(dir, "").Verify(v.ctx)
			v.faults = append(v.faults, faults...)
		}
	})
	for _, dir := range []string{packedDir, RunningDir, SlurmDir, TaskLogsDir, snapshotsDir, temporaryDir} {
		v.each(dir, func(string) {})
	}
}

// report notes err, if any. Deleting the path doomed has the job, if any, run again.
func (v *verifier) report(path, jobID, doomed string, err error) {
	fault := Fault{Path: path}
	switch {
	case err == nil:
		return
	case errors.Is(err, ErrNewerFormat):
		fault.Problem, fault.Remedy = strings.TrimSuffix(err.Error(), ": "+ErrNewerFormat.Error()), ErrNewerFormat.Error()
	case errors.Is(err, errForeign):
		fault.Problem, fault.Remedy = "foreign: "+err.Error(), "move it out of the run folder"
	case errors.Is(err, fs.ErrPermission):
		fault.Problem, fault.Remedy = "you may not read it", "ask its owner for permission"
	case errors.As(err, new(shortError)):
		fault.JobID, fault.Problem, fault.Remedy = jobID, "incomplete: "+err.Error(), "delete "+doomed+" and run the grid again"
	case errors.Is(err, syscall.EISDIR):
		fault.JobID, fault.Problem, fault.Remedy = jobID, "foreign: it is a folder, and a file belongs here", "move it out of the run folder"
	default:
		fault.JobID, fault.Problem, fault.Remedy = jobID, "damaged: "+err.Error(), "delete "+doomed+" and run the grid again"
		if errors.Is(err, fs.ErrNotExist) {
			fault.Problem = "missing"
		}
	}
	v.faults = append(v.faults, fault)
}

func (v *verifier) checkRows(path string, schema []column) {
	jobID, ok := jobOfFile(filepath.Base(path), parquetExt)
	err := errForeign
	if ok {
		err = readWhole(path, jobID, schema)
	}
	v.report(path, jobID, "it", err)
}

func (v *verifier) checkEvals(path string) {
	sound := len(v.faults)
	if v.checkRows(path, evalColumns); len(v.faults) > sound {
		return
	}
	jobID, _ := jobOfFile(filepath.Base(path), parquetExt)
	file, err := OpenJobFile(path)
	for _, receipt := range v.receiptsOf(jobID) {
		if err == nil {
			err = file.checkEvaluations(receipt)
		}
	}
	v.report(path, jobID, "it", err)
}

func readWhole(path, jobID string, schema []column) error {
	file, _, err := openOwnFile(path, jobID)
	if err != nil {
		return err
	}
	for _, c := range schema {
		file.Column(c.Name)
	}
	return file.err
}

func (v *verifier) checkCheckpoints(dir string) {
	jobID := filepath.Base(dir)
	listed := v.each(filepath.Join(checkpointsDir, jobID), func(path string) {
		job, _, err := readCheckpoint(path)
		if _, ok := parseCheckpointName(filepath.Base(path)); !ok {
			err = errForeign
		} else if err == nil {
			err = checkOwner(job, jobID)
		}
		v.report(path, jobID, "the folder "+dir, err)
	})
	if !listed || !exists(v.Episodes().Path(jobID)) {
		return
	}
	for _, afterEpisodes := range v.checkpointsDue(jobID) {
		if path := v.Checkpoints().Path(jobID, afterEpisodes); !exists(path) {
			v.report(path, jobID, "the folder "+dir, fs.ErrNotExist)
			return
		}
	}
}

// checkpointsDue lists those that a finished job's checkpoint folder is on record as having.
func (v *verifier) checkpointsDue(jobID string) (due []int) {
	if !exists(v.Path(receiptsDir, checkpointOwed, jobID)) {
		due = append(due, LastCheckpoint)
	}
	for _, receipt := range v.receiptsOf(jobID) {
		if !ofCheckpoints(receipt) {
			continue
		}
		if file, _, err := v.Episodes().Open(jobID); err == nil {
			for after := receipt.CheckpointEvery; after <= file.Rows(); after += receipt.CheckpointEvery {
				due = append(due, after)
			}
		}
	}
	return due
}

func (v *verifier) checkFailure(path string) {
	jobID, ok := jobOfFile(filepath.Base(path), jsonExt)
	if !ok {
		v.checkRows(path, episodeColumns)
		return
	}
	// A job that has just succeeded takes its record away.
	if _, err := readFailure(path); !errors.Is(err, fs.ErrNotExist) {
		v.report(path, jobID, "it", err)
	}
}

func (v *verifier) checkPlan(path string) {
	err := errForeign
	if _, ok := planSequence(filepath.Base(path)); ok {
		_, _, _, err = v.Plans().read(filepath.Base(path))
	}
	v.report(path, "", "it", err)
}
