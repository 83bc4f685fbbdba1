package schedule

import (
	"errors"
	"math"
	"slices"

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

// gather starts a decision with the scores of the batch before, or returns nil if a job has yet to end.
func (a *arm) gather(final bool) (*decision, error) {
	jobs := a.jobsOf(a.trials[a.judged:])
	outcomes, err := judge(a.folder, jobs, a.Scoring)
	if outcomes == nil {
		return nil, err
	}
	d, tries := &decision{Final: final, Scores: storable(outcomes, len(a.Tasks))}, map[string]int{}
	for i, o := range outcomes {
		if o.Fate == score.Failed && o.Tries < Tries {
			return nil, nil
		} else if o.Fate == score.Failed {
			tries[jobs[i].ID] = o.Tries
		}
		if o.Fate == score.Failed || o.Fate == score.Lacking {
			d.Lost++
		}
	}
	if err = a.checkHope(d, jobs, outcomes); err != nil && a.Binding {
		err = errors.Join(err, a.decisions.SaveStop(tries))
	}
	if err != nil {
		return nil, err
	}
	// Failures that stopped the search are not held against a config, as their cause may since have been mended.
	for id, excused := range a.decisions.Stop() {
		if tries[id] >= excused && tries[id] < excused+Tries {
			return nil, nil
		}
	}
	return d, nil
}

// checkHope stops a search that has nothing to go on. No decision is stored then, so it goes on once the cause is mended.
func (a *arm) checkHope(d *decision, jobs []plan.Job, outcomes []score.Outcome) error {
	first := slices.IndexFunc(outcomes, func(o score.Outcome) bool { return o.Fate != score.Scored })
	if first < 0 {
		return nil
	}
	trials := a.scored(d, slices.Clone(a.trials))
	var arm string
	if a.Name != "" {
		arm = " for " + a.Name
	}
	stop := func(what, remedy string) error {
		return stopped("%s%s; %s\nFor one, job %s: %s", what, arm, remedy, jobs[first].ID, outcomes[first].Why)
	}
	diverged := slices.ContainsFunc(outcomes, func(o score.Outcome) bool { return o.Fate == score.Diverged })
	if i := slices.IndexFunc(outcomes, func(o score.Outcome) bool { return o.Fate == score.Lacking }); i >= 0 {
		first = i // it may well be the grid's scoring that is at fault
	}
	switch hope := slices.ContainsFunc(trials, sound); {
	case !hope && (!diverged || outcomes[first].Fate == score.Lacking):
		return stop("every config so far has failed, or given no score", "mend the cause, and give the same command")
	case !hope && (d.Final || len(trials) >= hopeless):
		return stop("every config so far has diverged or failed", "move the ranges to where training is stable")
	case len(jobs) >= outage && !slices.ContainsFunc(outcomes, func(o score.Outcome) bool { return o.Tries < Tries || o.Tries >= 2*Tries }):
		return stop("all "+words.Counted(len(jobs), "job")+" of the batch failed", "the same command tries them again, and then goes on without those that still fail")
	}
	return nil
}

// sound reports whether a trial has a score on every task.
func sound(trial bayes.Trial) bool { return !slices.ContainsFunc(trial.Scores, math.IsNaN) }
