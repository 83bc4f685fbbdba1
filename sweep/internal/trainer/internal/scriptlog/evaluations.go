package scriptlog

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"sort"

	"rlsweep/results/npz"
	"rlsweep/rl"
)

// readEvaluations reads what Stable-Baselines3's EvalCallback has saved, if anything.
func (s Source) readEvaluations(note func(string)) ([]rl.Evaluation, error) {
	paths := s.evaluationFiles()
	if len(paths) == 0 {
		return nil, nil
	} else if len(paths) > 1 {
		note(fmt.Sprintf("has %d files of evaluations, and reads only %s", len(paths), s.relative(paths[0])))
	}
	data, err := os.ReadFile(paths[0])
	var evaluations []rl.Evaluation
	if err == nil {
		evaluations, err = parseEvaluations(data)
	}
	if err != nil {
		return nil, fmt.Errorf("wrote %s, which cannot be read: %w", paths[0], err)
	}
	return evaluations, nil
}

func parseEvaluations(data []byte) ([]rl.Evaluation, error) {
	arrays, err := npz.Numbers(data)
	if err != nil {
		return nil, err
	}
	after, returns, lengths, successes := arrays["timesteps"], arrays["results"], arrays["ep_lengths"], arrays["successes"]
	if len(after) == 0 || len(returns) == 0 || len(returns)%len(after) != 0 || len(lengths) != len(returns) {
		return nil, errors.New("it needs the array timesteps, and a row for each in results and ep_lengths")
	}
	evaluations, each := make([]rl.Evaluation, len(after)), len(returns)/len(after)
	for i, value := range returns {
		if !(lengths[i] >= 0 && after[i/each] >= 0) {
			return nil, errors.New("it counts steps below 0")
		}
		e := rl.Episode{Index: i % each, EnvSeed: -1, Return: value, Steps: int(lengths[i])}
		if len(successes) == len(returns) {
			e.Stats = rl.Stats{"is_success": successes[i]}
		}
		into := &evaluations[i/each]
		into.AfterSteps, into.Episodes = int(after[i/each]), append(into.Episodes, e)
	}
	return evaluations, nil
}

// placeEvaluations counts the episodes that fit in each one's steps.
func placeEvaluations(result rl.Result) {
	if len(result.Evaluations) == 0 {
		return
	}
	totals, total := make([]int, len(result.Episodes)), 0
	for i, e := range result.Episodes {
		total += e.Steps
		totals[i] = total
	}
	for i := range result.Evaluations {
		e := &result.Evaluations[i]
		e.AfterEpisodes = sort.SearchInts(totals, e.AfterSteps+1)
	}
}

var evaluationName = regexp.MustCompile(`(?i)(^|[^a-z])eval`)

// namedForEvaluation reports whether, of several Monitor files, one seems to be that of the environment for evaluations.
func (s Source) namedForEvaluation(path string, all []string) bool {
	named := func(path string) bool { return evaluationName.MatchString(s.relative(path)) }
	return s.Format == Monitor && named(path) && slices.ContainsFunc(all, func(other string) bool { return !named(other) })
}

// withoutEvaluation leaves out the Monitor files whose episodes are not the training's.
func (s Source) withoutEvaluation(logs []*log, evaluations []rl.Evaluation, note func(string)) []*log {
	var paths []string
	for _, l := range logs {
		paths = append(paths, l.path)
	}
	return slices.DeleteFunc(logs, func(l *log) bool {
		evaluates := s.namedForEvaluation(l.path, paths) || s.Format == Monitor && len(paths) > 1 && s.repeats(l, evaluations)
		if evaluates {
			note(fmt.Sprintf("leaves out %s, as the log of its evaluations", s.relative(l.path)))
		}
		return evaluates
	})
}

// repeats reports whether a log begins with the returns of all the evaluations.
func (s Source) repeats(l *log, evaluations []rl.Evaluation) bool {
	const rounding = 1e-5
	var want []rl.Episode
	for _, e := range evaluations {
		want = append(want, e.Episodes...)
	}
	if len(want) == 0 || l.returns < len(want) {
		return false
	}
	for _, x := range slices.Concat(l.scalars...) {
		if len(want) > 0 && l.names[x.name] == s.returnName() {
			if math.Abs(x.value-want[0].Return) > rounding {
				return false
			}
			want = want[1:]
		}
	}
	return true
}
