package schedule

import (
	"fmt"
	"math"
	"slices"

	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/sweep/internal/bayes"
)

// hopeless is how many trials may all diverge before a search gives up.
const hopeless = 16

// gather starts the decision that opens stage k, or returns nil if a job has yet to end. known are
// the trials in the arm's space, with their scores as they now stand. stored is a pick that is being checked.
func (a *arm) gather(k int, final bool, stored *decision) (d *decision, known []bayes.Trial, err error) {
	if err := a.look(); err != nil {
		return nil, nil, err
	}
	d = &decision{Final: final}
	rule, err := a.fixRule(k, stored)
	if err != nil || rule.Open() && k > 0 {
		return nil, nil, err
	}
	d.Open, d.Evals = rule.Open(), rule.Evals
	outcomes, err := a.bench.gather(a.jobsOf(a.trials[a.judged:]), rule, func(outcomes []score.Outcome) string { return a.trouble(outcomes, final) })
	if outcomes == nil {
		return nil, nil, err
	}
	d.Scores = storable(outcomes, len(a.Tasks))
	if k == 0 {
		d.Starts = a.starts()
	}
	if k == 0 || final {
		if d.Earlier, err = a.listen(rule); err != nil {
			return nil, nil, err
		}
	}
	heard, _ := a.rescore(slices.Concat(a.heard, a.trialsOf(d.Earlier)), rule)
	own, lost := a.rescore(a.withScores(d), rule)
	known = slices.DeleteFunc(slices.Concat(heard, own), func(t bayes.Trial) bool { return a.configs[t.ID].Outside })
	if d.Lost = lost - a.found.Lost; final {
		d.Basis = a.digest(known)
	}
	if final && !slices.ContainsFunc(known, sound) {
		return nil, nil, a.stopped(nothingScored, a.forName())
	}
	return d, known, nil
}

// fixRule settles the scoring at the search's first decision that has any scores, by the jobs of all its arms.
// It stays open if there are none yet.
func (a *arm) fixRule(k int, stored *decision) (score.Rule, error) {
	if stored != nil {
		return a.rule.Settled(stored.Evals), nil
	} else if !a.rule.Open() {
		return a.rule, nil
	} else if rule := a.fixedRule(); !rule.Open() {
		return rule, nil
	}
	jobs := a.searching.due()
	for i := 0; i < len(a.arms) && k == 0; i++ {
		other := a.arms[i]
		found, err := other.inSpace(a.listing)
		if err != nil {
			return a.rule, err
		}
		jobs = append(jobs, other.jobsOf(other.trialsOf(found))...)
	}
	if len(jobs) == 0 || k > 0 && a.pending(jobs) {
		return a.rule, nil
	}
	return a.settle(a.rule, jobs)
}

// rescore gives trials the scores that the folder now holds, and counts the jobs that have none without having diverged.
// A trial whose jobs are gone, or cannot be read, keeps the scores that it had, and is left out if it had none.
func (a *arm) rescore(trials []bayes.Trial, rule score.Rule) (scored []bayes.Trial, lost int) {
	for _, trial := range trials {
		var scores []float64
		for _, job := range a.jobsOn(trial.ID, a.seeds[trial.Seed]) {
			if a.state(job.ID) == results.Pending {
				break
			}
			o, err := a.outcome(job, rule)
			if err != nil || o.Fate == score.Unread {
				break
			} else if o.Fate == score.Failed || o.Fate == score.Lacking {
				lost++
			}
			scores = append(scores, rule.Merit(o.Score))
		}
		if len(scores) == len(a.Tasks) {
			trial.Scores = scores
		}
		if trial.Scores != nil {
			scored = append(scored, trial)
		}
	}
	return scored, lost
}

func (a *arm) digest(trials []bayes.Trial) string {
	var text []byte
	for _, trial := range trials {
		text = fmt.Appendln(text, trial.ID, a.seeds[trial.Seed], trial.Scores)
	}
	return results.ID(text)
}

// trouble is a search's [hope].
func (a *arm) trouble(outcomes []score.Outcome, final bool) string {
	trials := a.withScores(&decision{Scores: storable(outcomes, len(a.Tasks))})
	switch {
	case slices.ContainsFunc(trials, sound):
	case !slices.ContainsFunc(outcomes, fated(score.Diverged)) || slices.ContainsFunc(outcomes, fated(score.Lacking)):
		return fmt.Sprintf(nothingScored, a.forName())
	case len(a.heard) == 0 && (final || len(trials) >= hopeless):
		return fmt.Sprintf("every config so far has diverged or failed%s; move the ranges to where training is stable", a.forName())
	}
	return ""
}

func (a *arm) forName() string {
	if a.Name == "" {
		return ""
	}
	return " for " + a.Name
}

// sound reports whether a trial has a score on every task.
func sound(trial bayes.Trial) bool { return !slices.ContainsFunc(trial.Scores, math.IsNaN) }
