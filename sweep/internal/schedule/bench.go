package schedule

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
)

const (
	// Tries is how often a job must fail before its config is blamed, and not the machine.
	Tries = 2
	// outage is how many jobs, all failing together, speak of trouble that is not their configs'.
	outage = 4
)

// ErrStopped marks a sweep that cannot go on until the user has done something.
var ErrStopped = errors.New("has stopped")

// bench is where a course reads its jobs' outcomes, and keeps its decisions.
type bench struct {
	method, stage string // as in a message: "the search" and "batch"
	binding       bool
	folder        *results.Folder
	decisions     results.Decisions
	listing       *results.Listing         // as of the decision under way
	finished      map[string]score.Outcome // by job id, so that each is read once
}

func (s Sweep) newBench(method, stage, dir, key string) *bench {
	folder := results.Open(dir, s.Version)
	return &bench{method: method, stage: stage, binding: s.Binding, folder: folder, decisions: folder.Decisions(key), finished: map[string]score.Outcome{}}
}

func (b *bench) stopped(format string, args ...any) error {
	return fmt.Errorf("%s %w: %s", b.method, ErrStopped, fmt.Sprintf(format, args...))
}

// look comes before a decision that is not taken on trust.
func (b *bench) look() (err error) {
	b.listing, err = b.folder.List()
	return err
}

// pending reports whether any of the jobs has yet to end, with all that is asked of it.
func (b *bench) pending(jobs []plan.Job) bool {
	return slices.ContainsFunc(jobs, func(job plan.Job) bool { return b.listing.State(job.ID, job.Config.Outputs) == results.Pending })
}

func (b *bench) state(jobID string) results.State { return b.listing.State(jobID, results.Outputs{}) }

// outcome judges a job that has ended. The rule is settled, and the same in every call.
func (b *bench) outcome(job plan.Job, rule score.Rule) (score.Outcome, error) {
	if o, read := b.finished[job.ID]; read {
		return o, nil
	}
	ended, err := score.Open(b.folder, job.ID, b.state(job.ID))
	var o score.Outcome
	if err == nil {
		ended.MayStopEarly = job.Config.MayStopEarly
		o, err = ended.Judge(rule)
	}
	if o.Rows = (score.Rows{}); err == nil && o.Fate == score.Scored && b.state(job.ID) == results.Done {
		b.finished[job.ID] = o
	}
	return o, b.folder.Unreadable(ended.Path, err)
}

// settle fixes an open rule by some jobs that have ended, as a table of them would.
func (b *bench) settle(rule score.Rule, jobs []plan.Job) (score.Rule, error) {
	evaluated := false
	for i := 0; i < len(jobs) && rule.Open(); i++ {
		if b.state(jobs[i].ID) != results.Done {
			continue
		}
		job, err := score.Open(b.folder, jobs[i].ID, results.Done)
		if err == nil {
			_, evaluated, err = job.Evaluated(rule)
		}
		if err != nil || !evaluated {
			return rule.Settled(false), b.folder.Unreadable(job.Path, err)
		}
	}
	return rule.Settled(evaluated), nil
}

// hope says whether a sweep has nothing to go on after these outcomes, and then why, with the remedy.
type hope func([]score.Outcome) (trouble string)

const nothingScored = "every config so far has failed, or given no score%s; mend the cause, and give the same command"

// gather returns the outcomes of a stage's jobs, or nil if one has yet to end, or to be tried again.
// A sweep that stops here stores no decision, and so goes on once the cause is mended.
func (b *bench) gather(jobs []plan.Job, rule score.Rule, hopeless hope) ([]score.Outcome, error) {
	if b.pending(jobs) {
		return nil, nil
	}
	outcomes, tries := make([]score.Outcome, len(jobs)), map[string]int{}
	for i, job := range jobs {
		o, err := b.outcome(job, rule)
		switch outcomes[i] = o; {
		case err != nil:
			return nil, err
		case o.Fate == score.Unread:
			return nil, b.stopped("the logs of job %s could not be read, which says nothing of its config; mend read, which trains nothing again. "+
				"If the program is at fault, --retry-failed runs it again, and a second such failure counts against its config\n%s", job.ID, o.Why)
		case o.Fate == score.Failed && o.Tries < Tries:
			return nil, nil
		case o.Fate == score.Failed:
			tries[job.ID] = o.Tries
		}
	}
	if err := b.checkHope(jobs, outcomes, hopeless); err != nil {
		if b.binding {
			err = errors.Join(err, b.decisions.SaveStop(tries))
		}
		return nil, err
	}
	// Failures that stopped the sweep are not held against a config, as their cause may since have been mended.
	for id, excused := range b.decisions.Stop() {
		if tries[id] >= excused && tries[id] < excused+Tries {
			return nil, nil
		}
	}
	return outcomes, nil
}

func (b *bench) checkHope(jobs []plan.Job, outcomes []score.Outcome, hopeless hope) error {
	example := slices.IndexFunc(outcomes, fated(score.Lacking)) // it may well be the grid's scoring that is at fault
	if example < 0 {
		example = slices.IndexFunc(outcomes, func(o score.Outcome) bool { return o.Fate != score.Scored })
	}
	if example < 0 {
		return nil
	}
	all := func(holds func(score.Outcome) bool) bool {
		return len(jobs) >= outage && !slices.ContainsFunc(outcomes, func(o score.Outcome) bool { return !holds(o) })
	}
	trouble := hopeless(outcomes)
	switch {
	case trouble != "":
	case all(fated(score.Lacking)):
		trouble = fmt.Sprintf("no job of the %s has what is scored; mend the cause, and give the same command", b.stage)
	case all(func(o score.Outcome) bool { return o.Tries >= Tries && o.Tries < 2*Tries }):
		trouble = fmt.Sprintf("all %s of the %s failed; the same command tries them again, and then goes on without those that still fail", words.Counted(len(jobs), "job"), b.stage)
	default:
		return nil
	}
	why := outcomes[example].Why
	if outcomes[example].Fate == score.Lacking {
		why = "it has " + why
	}
	return b.stopped("%s\nFor one, job %s: %s", trouble, jobs[example].ID, why)
}

func fated(fate score.Fate) func(score.Outcome) bool {
	return func(o score.Outcome) bool { return o.Fate == fate }
}

// storable lays scores out in rows, with nil for those that are missing, since JSON has no NaN.
func storable(outcomes []score.Outcome, width int) (rows [][]*float64) {
	for chunk := range slices.Chunk(outcomes, width) {
		row := make([]*float64, width)
		for i, o := range chunk {
			if o.Fate == score.Scored {
				row[i] = &o.Score
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// numbers undoes storable.
func numbers(stored [][]*float64) [][]float64 {
	rows := make([][]float64, len(stored))
	for r, row := range stored {
		rows[r] = slices.Repeat([]float64{math.NaN()}, len(row))
		for i, value := range row {
			if value != nil {
				rows[r][i] = *value
			}
		}
	}
	return rows
}
