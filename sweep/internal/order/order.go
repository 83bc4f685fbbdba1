// Package order keeps what the tasks of a Slurm array need, frozen in the run
// folder, so that later edits and builds cannot reach them:
//
//	state/slurm/programs/<hash>/sweep   the program
//	state/slurm/<time>-<tag>/           one array
//	    order.json                      how to run
//	    plan.json                       the plan, if the shares are made later
//	    shares.zip                      each task's jobs
//	    task.sh, id                     the batch script, and the array's job id
//	    signature                       how to know the array, if Slurm does not show task.sh
//
// Only the frozen program reads plan.json and the jobs in shares.zip, so their
// form may change freely. Any release may read id, order.json and the shares' ids.
package order

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"rlsweep/results"
	"rlsweep/results/disk"
	"rlsweep/sweep/internal/plan"
)

const (
	settingsFile  = "order.json"
	planFile      = "plan.json"
	sharesFile    = "shares.zip"
	scriptFile    = "task.sh"
	idFile        = "id"
	signatureFile = "signature"
)

// Settings say how an array's tasks run their jobs.
type Settings struct {
	Grid        string // as the user named it
	Sweep       string `json:",omitempty"` // the identity of what it runs; older arrays have none
	WorkDir     string // against which the grid's commands are resolved
	Stage       int    `json:"Rung"` // as arrays that are still queued have it
	Workers     int
	Shard       plan.Shard
	RetryFailed bool
	Again       string // the command line that submits whatever is left
	Made        time.Time
	Chain       Chain `json:",omitzero"`
}

// Chain is what an array needs to submit the one after it.
type Chain struct {
	Sbatch, Command           []string
	Variables                 []string // of the user's shell, which sbatch follows
	Tasks, Throttle, MaxTasks int
	Retried                   bool // the array before had only jobs that had failed already
}

// Order is the folder of one array.
type Order struct{ Dir string }

func root(runDir string) string { return results.Open(runDir, "").Path(results.SlurmDir) }

// LogDir is where the tasks of a run folder's arrays write their output.
func LogDir(runDir string) string { return results.Open(runDir, "").Path(results.TaskLogsDir) }

// At names the order that was made at a given time. The tag tells apart those of one second.
func At(runDir string, made time.Time, tag string) Order {
	return Order{filepath.Join(root(runDir), made.UTC().Format("20060102T150405-")+tag)}
}

// RunDir is the run folder that holds the order.
func (o Order) RunDir() string { return results.OfOrder(o.Dir) }

func (o Order) path(name string) string { return filepath.Join(o.Dir, name) }

// Script is the path of the batch script.
func (o Order) Script() string { return o.path(scriptFile) }

// SaveScript stores the batch script.
func (o Order) SaveScript(text string) error { return publishText(o.Script(), text) }

// SaveSettings stores the settings.
func (o Order) SaveSettings(s Settings) error { return publishJSON(o.path(settingsFile), s) }

// Settings returns what SaveSettings stored.
func (o Order) Settings() (s Settings, err error) {
	err = readJSON(o.path(settingsFile), &s)
	return s, err
}

// SavePlan stores the plan from which the array's first task is to make the shares.
func (o Order) SavePlan(p *plan.Plan) error { return publishJSON(o.path(planFile), p) }

// Plan returns what SavePlan stored.
func (o Order) Plan() (*plan.Plan, error) {
	p := &plan.Plan{}
	return p, readJSON(o.path(planFile), p)
}

func publishText(path, text string) error { return publish(path, disk.Bytes([]byte(text))) }

func publishJSON(path string, value any) error {
	return publish(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(value) })
}

func readJSON(path string, value any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
