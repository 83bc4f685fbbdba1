package scriptlog

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rlsweep/rl"
)

// choice is the files that are read.
type choice struct {
	series []*file // which hold the training's returns
	beside []*file // which hold only other figures
	all    []*file
}

// choose finds the files of the training's series.
func (s Source) choose(evaluations []rl.Evaluation, note func(string)) (c choice, err error) {
	paths, evaluated := s.Files(), returnsOf(evaluations)
	if len(paths) == 0 {
		return c, s.missing()
	}
	for _, path := range paths {
		f, err := s.survey(path, max(2, len(evaluated)))
		// One of several files may be empty, or some other table.
		harmless := len(paths) > 1 && (errors.Is(err, errEmpty) || !f.hasReturns && s.Format != Monitor && s.Format != TensorBoard)
		if err != nil && !harmless {
			return c, s.fault([]*file{f}, err.Error())
		} else if err == nil {
			c.all = append(c.all, f)
		}
	}
	says := s.distinguishingWords(c.all)
	for _, f := range c.all {
		switch {
		case slices.Contains(f.names, hparams) && len(f.first) <= 1 && len(c.all) > 1:
		case says(f, evaluationWord) || len(c.all) > 1 && s.Format == Monitor && beginsWith(f.first, evaluated):
			if len(f.first) > 0 {
				note(fmt.Sprintf("leaves out %s, as a log of its evaluations", s.relative(f.path)))
			}
		case len(f.first) > 0:
			c.series = append(c.series, f)
		case s.Format == TensorBoard:
			c.beside = append(c.beside, f)
		}
	}
	if s.areOneSeries(c.series) {
		return c, nil
	}
	training := slices.DeleteFunc(slices.Clone(c.series), func(f *file) bool { return !says(f, trainingWord) })
	if len(training) == 0 || !s.areOneSeries(training) {
		return c, fmt.Errorf("wrote returns to %s, which are not plainly one series of training episodes; "+
			"name the training's with read.path, and the program need not run again", s.listed(c.series, 10))
	}
	c.series = training
	return c, nil
}

// areOneSeries reports whether the files differ only in numbers, as lanes, parts and attempts
// do. To TensorBoard a folder is a series. So are the very files that read.path matches.
func (s Source) areOneSeries(files []*file) bool {
	shapes := map[string]bool{}
	for _, f := range files {
		name := s.relative(f.path)
		if s.Format == TensorBoard {
			name = filepath.Dir(name)
		}
		if named, _ := filepath.Match(s.Path, f.path); named && s.Format != TensorBoard {
			name = s.Path
		}
		shapes[numerals.ReplaceAllString(name, "0")] = true
	}
	return len(shapes) <= 1
}

var (
	word           = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	evaluationWord = regexp.MustCompile(`^(?:eval.*|test(?:s|ing|env)?|val|valid|validation)$`)
	trainingWord   = regexp.MustCompile(`^train(?:ing)?$`)
)

// marksEvaluation reports whether a field such as phase=eval says that its row is no training episode.
func marksEvaluation(name, value string) bool {
	switch strings.ToLower(name) {
	case "phase", "split", "mode", "stage", "type", "kind":
		return evaluationWord.MatchString(strings.ToLower(value))
	case "eval", "is_eval", "evaluation":
		return strings.EqualFold(value, "true")
	}
	return false
}

// distinguishingWords returns a test of the words in a file's path that the others do not all
// have. So a run that is called "test" is not taken for an evaluation.
func (s Source) distinguishingWords(files []*file) func(*file, *regexp.Regexp) bool {
	counts := map[*file]map[string]int{}
	for _, f := range files {
		counts[f] = map[string]int{}
		name := s.relative(f.path)
		if s.Format == TensorBoard {
			name = filepath.Dir(name) // the file is named after the host
		}
		for _, w := range word.FindAllString(name, -1) {
			counts[f][strings.ToLower(w)]++
		}
	}
	return func(f *file, kind *regexp.Regexp) bool {
		for w, n := range counts[f] {
			if kind.MatchString(w) && slices.ContainsFunc(files, func(other *file) bool { return counts[other][w] < n }) {
				return true
			}
		}
		return false
	}
}

func returnsOf(evaluations []rl.Evaluation) (returns []float64) {
	for _, evaluation := range evaluations {
		for _, e := range evaluation.Episodes {
			returns = append(returns, e.Return)
		}
	}
	return returns
}

func beginsWith(returns, start []float64) bool {
	const rounding = 1e-5
	same := func(a, b float64) bool { return math.Abs(a-b) <= rounding }
	return len(start) > 0 && len(returns) >= len(start) && slices.EqualFunc(returns[:len(start)], start, same)
}
