package scriptlog

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"rlsweep/results/words"
	"rlsweep/rl"
)

// Log is all that a script has logged.
type Log struct {
	*Episodes
	Evaluations []rl.Evaluation // without their AfterEpisodes
	Files       int             // that the series came from
	NoLengths   bool            // as with a pattern that has none
}

// Read reads the logs of a script that has ended, and tells of what it leaves out or assumes.
func (s Source) Read(note func(string)) (log Log, err error) {
	if log.Evaluations, err = s.readEvaluations(note); err != nil {
		return Log{}, err
	}
	c, err := s.choose(log.Evaluations, note)
	if err != nil {
		return Log{}, err
	}
	if len(c.series) == 0 {
		return Log{}, s.noReturns(c.all)
	}
	hasLengths := func(f *file) bool { return f.hasLengths }
	a := &assembly{Source: s, lengthsBeside: !slices.ContainsFunc(c.series, hasLengths) && slices.ContainsFunc(c.beside, hasLengths)}
	if err := s.merge(c, a); err != nil {
		return Log{}, err
	}
	if a.sawNaN { // and no number after it, so it was no mean of nothing
		a.push(episode{place: a.skipped, reward: math.NaN(), length: math.NaN()}, nil)
	} else if a.Len() == 0 {
		return Log{}, s.fault(c.series, "has no episode")
	}
	a.close()
	if s.Resumed {
		a.dropRepeats()
	}
	log.Episodes, log.Files = &a.Episodes, len(c.series)
	name, running := s.stepsName(), s.TotalSteps != ""
	switch {
	case a.lengthsBeside || slices.ContainsFunc(c.series, hasLengths):
	case s.Format == Text:
		a.Spread(0)
		a.curve, log.NoLengths = false, true
	case formats[s.Format].stepped && s.Steps+s.TotalSteps == "":
		note(fmt.Sprintf("takes its rows' lengths from the steps at which they were logged, as there is no %s; if those count something else, set read.steps", name))
		name, running, a.curve = "its step", true, true
		for i := range a.Len() {
			a.at(i).length = float64(a.at(i).row)
		}
	default:
		return Log{}, s.fault(c.series, fmt.Sprintf("has no %s; name an episode's length with read.steps, or a running count with read.total_steps", name))
	}
	if err := a.measure(name, running); err != nil {
		return Log{}, s.fault(c.series, err.Error())
	}
	if !running && a.alwaysLonger() {
		note(fmt.Sprintf("has each episode longer than the one before; if %s counts all steps so far, name it with read.total_steps", name))
	}
	return log, nil
}

func (a *assembly) alwaysLonger() bool {
	const beyondChance = 10
	for i := 1; i < a.Len(); i++ {
		if a.at(i).length <= a.at(i-1).length {
			return false
		}
	}
	return a.Len() >= beyondChance
}

func (s Source) noReturns(files []*file) error {
	switch {
	case s.Format == Text:
		return errors.New("printed nothing that read.pattern matches; `sweep logs` shows what it did print")
	case slices.ContainsFunc(files, func(f *file) bool { return len(f.first) > 0 }):
		return s.fault(files, "has returns only of evaluations; to score those, name their file with read.path")
	case slices.ContainsFunc(files, func(f *file) bool { return f.hasReturns }):
		return s.fault(files, "has no episode")
	}
	return s.fault(files, fmt.Sprintf("has no %s; name the return with read.return", s.returnName()))
}

// fault says what is wrong with logs, and what they do hold.
func (s Source) fault(files []*file, problem string) error {
	var names []string
	for _, f := range files {
		for _, name := range f.names {
			if !strings.HasPrefix(name, "\x00") {
				names = append(names, fmt.Sprintf("%.80q", name))
			}
		}
	}
	slices.Sort(names)
	return fmt.Errorf("wrote %s, which %s; the %s found: %s", s.listed(files, 3), problem, formats[s.Format].names, words.Listed(slices.Compact(names), 40))
}

func (s Source) missing() error {
	if s.Format == Wandb {
		return errors.New("gave nothing to wandb.log; if it logs through TensorBoard, set read to tensorboard")
	} else if s.Format == Text && s.Path == "" {
		return s.noReturns(nil)
	}
	var found []string
	for _, path := range s.fresh(find(s.Dir, "*")) {
		found = append(found, s.relative(path))
	}
	wanted := cmp.Or(s.Path, formats[s.Format].files+" under "+s.Dir)
	return fmt.Errorf("wrote no %s; have it log to {job_dir}, or set read.path; the files in the job's folder: %s", wanted, words.Listed(found, 10))
}

func (s Source) listed(files []*file, most int) string {
	var names []string
	for _, f := range files {
		names = append(names, s.relative(f.path))
	}
	return words.Listed(names, most)
}
