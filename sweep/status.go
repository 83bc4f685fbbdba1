package sweep

import (
	"context"
	"errors"
	"fmt"
	"time"

	"rlsweep/results"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/cluster"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"
	"rlsweep/sweep/internal/schedule"
)

// queuePatience is how long a status waits for Slurm before it does without.
const queuePatience = 20 * time.Second

// Status tells how far a sweep has come. Each job is in one of the five counts.
// With halving they cover every rung.
type Status struct {
	Dir      string        `json:"dir"`
	Jobs     int           `json:"jobs"`
	Done     int           `json:"done"`
	Failed   int           `json:"failed"`
	Running  int           `json:"running"`
	Queued   int           `json:"queued"`           // waiting in a Slurm task
	Pending  int           `json:"pending"`          // to do, and in no task
	Dropped  int           `json:"dropped,omitzero"` // beyond Jobs: unfinished, of configs that their grid has since left out
	Progress []JobProgress `json:"progress"`
	Failures []FailedJob   `json:"failures"`
	Arrays   []ArrayStatus `json:"arrays"`
	Notes    []string      `json:"notes"`

	MoreStages bool `json:"-"` // are yet to be decided
	Attended   bool `json:"-"` // a run is alive in the folder, if only between two stages

	Faults []results.Fault `json:"faults,omitzero"` // nil until Verify

	earlier int    // unfinished jobs on seeds that their grid has since left out
	spared  int    // failed jobs that a search has gone on without
	again   string // the command line that does what is left, if known
}

// JobProgress is how far a running job has come, as of a few seconds ago.
type JobProgress struct {
	JobID        string   `json:"job_id"`
	Label        string   `json:"label"`
	Seed         int64    `json:"seed"`
	Host         string   `json:"host"`
	Episodes     int      `json:"episodes"`
	Steps        int      `json:"steps"`
	RecentReturn *float64 `json:"recent_return"` // the mean of its last 20 episodes; nil before the first
	Share        float64  `json:"share"`         // of the job that is done; 0 if its length is not known
	SecondsLeft  float64  `json:"seconds_left"`  // a guess; 0 if there is none
}

// FailedJob is a job whose last attempt ended early.
type FailedJob struct {
	JobID    string `json:"job_id"`
	Label    string `json:"label"`
	Seed     int64  `json:"seed"`
	Diverged bool   `json:"diverged"`
	Reason   string `json:"reason"`
}

// ArrayStatus counts the tasks that a Slurm array has left.
type ArrayStatus struct {
	ID      string `json:"id"`
	Running int    `json:"running"`
	Waiting int    `json:"waiting"`
	Reason  string `json:"reason"` // Slurm's, for the wait
}

// Status counts the plan's jobs. It opens no result file, and needs no Slurm.
func (p *Plan) Status(ctx context.Context) (*Status, error) {
	return withQueue(ctx, p.sweep.Dir, p.codeNotes(), func(q cluster.Queue) (*Status, error) { return p.status(q, Shard{}) })
}

// FolderStatus is [Plan.Status] for every job that a run folder has planned, or has a file of.
func FolderStatus(ctx context.Context, dir string) (*Status, error) {
	if !results.Open(dir, "").Exists() {
		return nil, runner.Refused(fmt.Errorf("%s is not a run folder; give one such as runs/NAME, or a grid file", dir))
	}
	return withQueue(ctx, dir, folderCodeNotes(dir), func(q cluster.Queue) (*Status, error) { return folderStatus(dir, q) })
}

func withQueue(ctx context.Context, dir string, notes []string, count func(cluster.Queue) (*Status, error)) (*Status, error) {
	ctx, cancel := context.WithTimeout(ctx, queuePatience)
	defer cancel()
	q, queueErr := cluster.ReadQueue(ctx, dir)
	status, err := count(q)
	if err == nil {
		status.Notes = append(status.Notes, notes...)
	}
	if err == nil && queueErr != nil && status.Pending > 0 {
		status.Notes = append(status.Notes, fmt.Sprintf("Jobs that are queued count as pending, since %v", queueErr))
	} else if err == nil && status.Pending > 0 {
		status.Notes = append(status.Notes, q.WhyEnded(ctx)...)
	}
	return status, err
}

func (p *Plan) status(q cluster.Queue, shard Shard) (*Status, error) {
	q = q.Of(p.sweep)
	status := newStatus(p.sweep.Dir, q)
	if status.again = p.sweep.Command("run"); q.EverUsed() {
		status.again = p.sweep.Command("submit")
	}
	stages, decided := p.sweep.Schedule(), 0
	var last schedule.Stage
	method, outlines := stages.Method, stages.Outlines
	chained := stages.Steered && q.Chained()
	for stage, err := range stages.Stages() {
		if damaged, ok := errors.AsType[results.UnreadableError](err); ok {
			status.Notes = append(status.Notes, fmt.Sprintf("%s cannot go on, as %s cannot be read; --verify gives the remedy", method, damaged.Path))
			break
		} else if errors.Is(err, schedule.ErrStopped) {
			status.Notes = append(status.Notes, capitalised(err.Error()))
			break
		} else if err != nil {
			return nil, err
		}
		c, err := newCensus(status, stage.Dir, q)
		if err != nil {
			return nil, err
		}
		c.awaited = q.Awaits(stage.Index)
		failed := status.Failed
		for _, job := range plan.Shard(shard).Of(stage.Jobs()) {
			c.count(job.ID, job.Config.Label, job.Seed, job.Config.Outputs)
		}
		if stage.Spared {
			status.spared += status.Failed - failed
		}
		last, decided = stage, decided+1
	}
	for k := decided; k < len(outlines); k++ {
		status.addUntried(last.Ahead(outlines[k]).Jobs/max(shard.Count, 1), q.Awaits(k) || chained)
	}
	if len(outlines) > 1 {
		status.Notes = append(status.Notes, fmt.Sprintf("%s is at %s", method, stages.Place(decided-1)))
	}
	status.Jobs, status.MoreStages = status.total(), decided < len(outlines)
	return status, nil
}

func folderStatus(runDir string, q cluster.Queue) (*Status, error) {
	status := newStatus(runDir, q)
	rungs, err := results.Open(runDir, "").Rungs()
	if err != nil {
		status.noteDamage(err.Error())
	}
	short := 0
	for _, dir := range append(rungs, runDir) {
		short = status.total()
		c, err := newCensus(status, dir, q)
		if err != nil {
			return nil, err
		}
		if err := c.countAll(); err != nil {
			return nil, err
		}
	}
	if status.Jobs = status.total(); short > 0 && status.Jobs == short {
		status.MoreStages = true
		status.Notes = append(status.Notes, "Halving has not reached its last rung; the status of the grid file counts the rungs to come")
	}
	if status.earlier > 0 {
		status.Notes = append(status.Notes, fmt.Sprintf("Only earlier plans ask for %s; to finish them, run the grid with the seeds that it had", words.Counted(status.earlier, "unfinished job")))
	}
	if status.Dropped > 0 {
		status.Notes = append(status.Notes, fmt.Sprintf("Not counted: %s of configs that their grid has since left out", words.Counted(status.Dropped, "unfinished job")))
	}
	return status, nil
}

func newStatus(dir string, q cluster.Queue) *Status {
	status := &Status{Dir: dir, Progress: []JobProgress{}, Failures: []FailedJob{}, Arrays: []ArrayStatus{}, Notes: []string{}}
	for _, id := range q.Arrays() {
		array := ArrayStatus{ID: id}
		for _, task := range q.Tasks[id] {
			if !task.Waiting() {
				array.Running++
			} else if array.Waiting++; task.Reason != "None" {
				array.Reason = task.Reason
			}
		}
		status.Arrays = append(status.Arrays, array)
	}
	return status
}

func (s *Status) noteDamage(damaged ...string) {
	for _, what := range damaged {
		s.Notes = append(s.Notes, fmt.Sprintf("The counts leave out %s; --verify gives the remedy", what))
	}
}

func (s *Status) total() int { return s.Done + s.Failed + s.Running + s.Queued + s.Pending }

func (s *Status) addUntried(jobs int, queued bool) {
	if queued {
		s.Queued += jobs
	} else {
		s.Pending += jobs
	}
}

// Verify reads every file of the run folder, and fills in Faults. It changes nothing.
func (s *Status) Verify(ctx context.Context) error {
	faults, err := results.Open(s.Dir, "").Verify(ctx)
	s.Faults = append([]results.Fault{}, faults...)
	return err
}
