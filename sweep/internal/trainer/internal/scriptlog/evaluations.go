package scriptlog

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"rlsweep/results/npz"
	"rlsweep/rl"
)

// readEvaluations reads what Stable-Baselines3's EvalCallback has saved, if anything.
// A later attempt's file takes the place of an earlier one's from its own first step on.
func (s Source) readEvaluations(note func(string)) (all []rl.Evaluation, err error) {
	paths := s.evaluationFiles()
	if len(paths) > 1 && !s.Resumed {
		note(fmt.Sprintf("has %d files of evaluations, and reads only %s", len(paths), s.relative(paths[0])))
		paths = paths[:1]
	}
	for i, path := range paths {
		data, err := os.ReadFile(path)
		var evaluations []rl.Evaluation
		if err == nil {
			evaluations, err = parseEvaluations(data)
		}
		if err != nil && i == len(paths)-1 { // a kill may have cut an earlier attempt's
			return nil, fmt.Errorf("wrote %s, which cannot be read: %w", s.relative(path), err)
		} else if err == nil {
			all = slices.DeleteFunc(all, func(e rl.Evaluation) bool { return e.AfterSteps >= evaluations[0].AfterSteps })
			all = append(all, evaluations...)
		}
	}
	return all, nil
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
