package schedule

import (
	"errors"
	"math"
	"slices"

	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/bayes"
	"rlsweep/sweep/internal/plan"
)

const (
	// Tries is how often a search's job must fail before its config is blamed, and not the machine.
	Tries = 2
	// hopeless is how many trials may all diverge before a search gives up.
	hopeless = 16
	// outage is how many jobs, all failing together, speak of trouble that is not their configs'.
	outage = 4
)

// outcome is how a job ended.
type outcome struct {
	score    *float64
	diverged bool
	lacking  bool   // it finished, without what is scored
	tries    int    // that failed
	why      string // it has no score
}

// gather starts a decision with the scores of the batch before, or returns nil if a job has yet to end.
func (a *arm) gather(final bool) (*decision, error) {
	jobs := a.jobsOf(a.trials[a.judged:])
	listing, err := a.folder.List()
	if err != nil {
		return nil, err
	}
	state := func(job plan.Job) results.State { return listing.State(job.ID, job.Config.Outputs) }
	if slices.ContainsFunc(jobs, func(job plan.Job) bool { return state(job) == results.Pending }) {
		return nil, nil
	}
	d := &decision{Final: final}
	outcomes := make([]outcome, len(jobs))
	for i, job := range jobs {
		if outcomes[i], err = a.outcome(job, state(job)); err != nil || state(job) == results.Failed && outcomes[i].tries < Tries {
			return nil, err
		}
		if i%len(a.Tasks) == 0 {
			d.Scores = append(d.Scores, nil)
		}
		d.Scores[len(d.Scores)-1] = append(d.Scores[len(d.Scores)-1], outcomes[i].score)
		if outcomes[i].score == nil && !outcomes[i].diverged {
			d.Lost++
		}
	}
	tries := map[string]int{}
	for i, o := range outcomes {
		if o.tries > 0 {
			tries[jobs[i].ID] = o.tries
		}
	}
	if err = a.checkHope(d, jobs, outcomes); err != nil && a.Binding {
		err = errors.Join(err, a.folder.Decisions().SaveStop(a.Key, tries))
	}
	if err != nil {
		return nil, err
	}
	// Failures that stopped the search are not held against a config, as their cause may since have been mended.
	for id, excused := range a.folder.Decisions().Stop(a.Key) {
		if tries[id] >= excused && tries[id] < excused+Tries {
			return nil, nil
		}
	}
	return d, nil
}

func (a *arm) outcome(job plan.Job, state results.State) (outcome, error) {
	if state != results.Done {
		failure, err := a.folder.Failures().Read(job.ID)
		return outcome{diverged: state == results.Diverged, tries: failure.Tries, why: failure.Message}, err
	}
	value, err := a.Scoring.Job(a.folder, job.ID)
	switch {
	case errors.Is(err, score.ErrNone):
		return outcome{lacking: true, why: "it has " + err.Error()}, nil
	case err == nil && (math.IsNaN(value) || math.IsInf(value, 0)):
		return outcome{diverged: true, why: "its score is not a finite number"}, nil
	}
	return outcome{score: &value}, err
}

// checkHope stops a search that has nothing to go on. No decision is stored then, so it goes on once the cause is mended.
func (a *arm) checkHope(d *decision, jobs []plan.Job, outcomes []outcome) error {
	first := slices.IndexFunc(outcomes, func(o outcome) bool { return o.score == nil })
	if first < 0 {
		return nil
	}
	trials := a.scored(d, slices.Clone(a.trials))
	var arm string
	if a.Name != "" {
		arm = " for " + a.Name
	}
	stop := func(what, remedy string) error {
		return stopped("%s%s; %s\nFor one, job %s: %s", what, arm, remedy, jobs[first].ID, outcomes[first].why)
	}
	diverged := slices.ContainsFunc(outcomes, func(o outcome) bool { return o.diverged })
	if i := slices.IndexFunc(outcomes, func(o outcome) bool { return o.lacking }); i >= 0 {
		first = i // it may well be the grid's scoring that is at fault
	}
	switch hope := slices.ContainsFunc(trials, sound); {
	case !hope && (!diverged || outcomes[first].lacking):
		return stop("every config so far has failed, or given no score", "mend the cause, and give the same command")
	case !hope && (d.Final || len(trials) >= hopeless):
		return stop("every config so far has diverged or failed", "move the ranges to where training is stable")
	case len(jobs) >= outage && !slices.ContainsFunc(outcomes, func(o outcome) bool { return o.diverged || o.tries < Tries || o.tries >= 2*Tries }):
		return stop("all "+words.Counted(len(jobs), "job")+" of the batch failed", "the same command tries them again, and then goes on without those that still fail")
	}
	return nil
}

// sound reports whether a trial has a score on every task.
func sound(trial bayes.Trial) bool { return !slices.ContainsFunc(trial.Scores, math.IsNaN) }
