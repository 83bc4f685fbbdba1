package results

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Every kind of thing that a run folder stores has a folder of its own within it.
const (
	episodesDir    = "episodes"    // see Rows
	evalsDir       = "evals"       // see Rows
	checkpointsDir = "checkpoints" // see Checkpoints
	jobsDir        = "jobs"        // see JobFiles

	stateDir     = "state"           // holds all the rest
	plannedDir   = "state/planned"   // see Plans
	receiptsDir  = "state/outputs"   // with which settings side outputs were made
	failedDir    = "state/failed"    // see Failures
	divergedDir  = "state/diverged"  // see Failures
	rungsDir     = "state/rungs"     // a run folder for each short rung of halving
	searchDir    = "state/search"    // see Decisions
	stoppedDir   = "state/stopped"   // see Decisions
	snapshotsDir = "state/snapshots" // see Snapshots
	jobLogsDir   = "state/logs/jobs" // see Logs
	rowsDir      = "state/rows"      // see JobFiles
	trainingsDir = "state/trainings" // see TrainingFiles
	codeDir      = "state/code"      // see Code
	packedDir    = "state/packed"    // packs of plans, failures and logs
	temporaryDir = "state/tmp"       // files on their way to their places

	// Other packages decide what lies in these, and find them with [Folder.Path].
	RunningDir  = "state/running" // which jobs each run has under way
	SlurmDir    = "state/slurm"   // a folder for each Slurm array, and the programs that they run
	TaskLogsDir = "state/logs"    // what the tasks of Slurm arrays printed
)

// resultDirs hold the jobs' own files, and nothing else.
var resultDirs = []string{episodesDir, evalsDir, checkpointsDir}

const (
	parquetExt = ".parquet"
	jsonExt    = ".json"
	logExt     = ".log"
)

// OfOrder is the run folder of an array's folder, which lies in its SlurmDir.
func OfOrder(orderDir string) string { return filepath.Join(orderDir, "..", "..", "..") }

func (f *Folder) rowsPath(dir, jobID string) string {
	if packed, ok := f.packed().rows[dir][jobID]; ok {
		return packed.pack.path
	}
	return f.ownPath(dir, jobID)
}

// ownPath is where a job's rows lie if they are in no pack.
func (f *Folder) ownPath(dir, jobID string) string { return f.Path(dir, jobID+parquetExt) }

// CheckPlace refuses a run folder that lies in a file's place, or among another's results.
func (f *Folder) CheckPlace() error {
	for dir := filepath.Clean(f.dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			return fmt.Errorf("%s is a file", dir)
		}
		parent := filepath.Dir(dir)
		if slices.Contains(resultDirs, filepath.Base(dir)) && exists(filepath.Join(parent, plannedDir)) {
			return fmt.Errorf("%s is for the files of the jobs in %s", dir, parent)
		}
	}
	return nil
}

// Path is where something lies, given its path from the folder.
func (f *Folder) Path(parts ...string) string {
	return filepath.Join(f.dir, filepath.Join(parts...))
}

// JobFiles are where a user's trainer keeps what it has of a job.
type JobFiles struct {
	Dir     string // the folder that it may write to
	Rows    string // the lines that it has reported, until the job is done
	History string // the attempts that those lines came from
}

// JobFiles returns those of one job.
func (f *Folder) JobFiles(jobID string) JobFiles {
	return JobFiles{f.Path(jobsDir, jobID), f.Path(rowsDir, jobID+".jsonl"), f.Path(rowsDir, jobID+jsonExt)}
}

// TrainingFiles are what is kept of one run of a user's program, which the jobs share that
// differ only in how its logs are read.
type TrainingFiles struct {
	Record  string // whether it has ended, and whose folder has its logs
	Printed string // what it printed
	Logged  string // what it gave wandb.log
}

// TrainingFiles returns those of one training.
func (f *Folder) TrainingFiles(id string) TrainingFiles {
	return TrainingFiles{f.Path(trainingsDir, id+jsonExt), f.Path(trainingsDir, id+".txt"), f.Path(trainingsDir, id+".jsonl")}
}

// TemporaryPath names a new file that a later run removes, if its maker does not.
func (f *Folder) TemporaryPath() string { return f.Path(temporaryDir, rand.Text()) }
