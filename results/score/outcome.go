package score

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"rlsweep/results"
)

// Fate is how a job ended.
type Fate int

const (
	Scored   Fate = iota
	Diverged      // its numbers, or its score, stopped being finite
	Failed        // for an outside reason
	Lacking       // it finished, without what is scored
	Unread        // its program ended well, and we could not read its logs, which is no fault of its config
)

// Outcome is what came of a job that has ended.
type Outcome struct {
	Fate  Fate
	Score float64 // NaN unless it was scored
	Rows  Rows    // behind the score
	Why   string  // it has no score
	Tries int     // that failed
}

func unscored(fate Fate, why string) Outcome { return Outcome{Fate: fate, Score: math.NaN(), Why: why} }

// Ended is what a job that is not pending has left in its folder.
type Ended struct {
	results.Job
	Episodes *results.JobFile // nil if it failed, or diverged and has not been judged at a budget
	Path     string           // of the file that was read last, which an error is about

	MayStopEarly bool // its grid says so, whatever it said when the job ran

	folder  *results.Folder
	state   results.State
	failure results.Failure
}

// Open reads who a job is. Even after an error it gives the Path.
func Open(folder *results.Folder, jobID string, state results.State) (e *Ended, err error) {
	e = &Ended{folder: folder, state: state}
	switch state {
	case results.Done:
		e.Path = folder.Episodes().Path(jobID)
		e.Episodes, e.Job, err = folder.Episodes().Open(jobID)
	case results.Diverged:
		e.Path = folder.Failures().DivergencePath(jobID)
		e.failure, err = folder.Failures().Divergence(jobID)
		e.Job = e.failure.Job
	default:
		e.failure, err = folder.Failures().Read(jobID)
		if unreadable, ok := errors.AsType[results.UnreadableError](err); ok {
			e.Path, err = unreadable.Path, cmp.Or(errors.Unwrap(unreadable.Unwrap()), unreadable.Unwrap())
		}
		e.Job = e.failure.Job
	}
	return e, err
}

// Judge scores the job. An open rule scores its training.
func (e *Ended) Judge(r Rule) (Outcome, error) {
	switch {
	case e.state == results.Diverged:
		return e.judgeBeforeDiverging(r), nil
	case e.failure.Unread:
		return unscored(Unread, e.failure.Message), nil
	case e.state != results.Done:
		o := unscored(Failed, e.failure.Message)
		o.Tries = e.failure.Tries
		return o, nil
	case !r.Evals:
		return r.outcome(r.training(e.Episodes, e.terms()))
	}
	e.Path = e.folder.Evals().Path(e.ID)
	file, _, err := e.folder.Evals().Open(e.ID)
	if errors.Is(err, fs.ErrNotExist) {
		return unscored(Lacking, "no evaluation; set eval_episodes in the grid and run it again"), nil
	} else if err != nil {
		return Outcome{}, err
	}
	return r.outcome(r.evaluations(file))
}

// judgeBeforeDiverging scores a diverged job that had come through the rule's budget.
func (e *Ended) judgeBeforeDiverging(r Rule) Outcome {
	diverged := unscored(Diverged, e.failure.Message)
	if r.AtSteps == 0 {
		return diverged
	}
	episodes, err := e.folder.Failures().EpisodesBefore(e.ID)
	if err != nil {
		return diverged
	}
	rows, err := r.training(episodes, e.terms())
	reached := stepsOf(episodes)
	if evaluations, lacking := e.failure.EvaluationsBefore(); lacking == nil {
		if reached = max(reached, slices.Max(evaluations.Column("after_steps").Ints)); r.Evals {
			rows, err = r.evaluations(evaluations)
		}
	} else if r.Evals {
		return diverged
	}
	o, err := r.outcome(rows, err)
	if err != nil || o.Fate != Scored || reached < int64(r.AtSteps) {
		return diverged
	}
	e.Episodes = episodes
	return o
}

func (r Rule) outcome(rows Rows, err error) (Outcome, error) {
	if lacking, ok := errors.AsType[lack](err); ok {
		return unscored(Lacking, string(lacking)), nil
	} else if err != nil {
		return Outcome{}, err
	}
	scored := rows.Values[rows.From:]
	value := Mean(scored)
	switch {
	case rows.brokeDown() || math.IsInf(value, 0):
		return unscored(Diverged, fmt.Sprintf("its %s is not a finite number", r.Figure())), nil
	case math.IsNaN(value):
		return unscored(Lacking, fmt.Sprintf("no value of %q in the scored episodes", r.Figure())), nil
	}
	return Outcome{Score: value, Rows: rows}, nil
}

// Evaluated is for an open rule. It judges a finished job by its last evaluation, and
// reports whether that can stand for it: it has the rule's figure, and lies in the run's last tenth.
func (e *Ended) Evaluated(r Rule) (o Outcome, ok bool, err error) {
	if e.state != results.Done || slices.Contains(ofTraining, r.Metric) {
		return o, false, nil
	}
	if o, err = e.Judge(r.Settled(true)); err != nil || o.Fate != Scored {
		return o, o.Fate == Diverged, err
	}
	end := stepsOf(e.Episodes)
	if at := o.Rows.Steps[o.Rows.From]; 10*at < 9*end { // as when the last episodes ran past total_steps
		budget := e.terms().steps
		return o, budget > 0 && 10*at >= 9*budget, nil
	}
	return o, true, nil
}

func stepsOf(episodes *results.JobFile) int64 {
	return episodes.Column("total_steps").Ints[episodes.Rows()-1]
}
