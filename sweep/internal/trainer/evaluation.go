package trainer

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"rlsweep/rl"
)

const (
	evaluationKey     = "eval"
	exampleEvaluation = `{"eval": {"return": 12.5, "steps": 200, "after_steps": 5000}}`
	maxEvaluated      = 1_000_000 // episodes
)

// evaluations gathers a program's evaluation episodes. Those after the same training make one batch.
type evaluations struct {
	batches   []rl.Evaluation
	evaluated int
	rejoined  bool // the program has resumed, and may play its last evaluations again
}

// addEvaluation takes a line that came after so much training.
func (v *evaluations) addEvaluation(line []byte, took time.Duration, episodes, steps int) error {
	var object map[string]json.RawMessage
	if json.Unmarshal(asJSON(line), &object) != nil || len(object) != 1 {
		return fmt.Errorf("sent %.200q, which must have all its fields under %q, like %s", line, evaluationKey, exampleEvaluation)
	}
	e, err := parseEpisode(object[evaluationKey], rl.Episode{}, took.Seconds())
	if err != nil {
		return fmt.Errorf("%w, in an evaluation", err)
	}
	after := report(e.Stats).take("after_steps", float64(steps))
	if v.evaluated++; !isCount(after) {
		return fmt.Errorf(`sent %.200q, which must have a whole number from 0 up for "after_steps"`, line)
	} else if v.evaluated > maxEvaluated {
		return fmt.Errorf("%w %d evaluation episodes, the limit", errRunaway, maxEvaluated)
	}
	if steps = int(after); v.rejoined {
		v.batches, v.rejoined = slices.DeleteFunc(v.batches, func(b rl.Evaluation) bool { return b.AfterSteps >= steps }), false
	}
	if n := len(v.batches); n > 0 && v.batches[n-1].AfterSteps > steps {
		return fmt.Errorf(`sent an evaluation after %d steps, and before it one after %d; give each its "after_steps", in order`, steps, v.batches[n-1].AfterSteps)
	} else if n == 0 || v.batches[n-1].AfterSteps < steps {
		v.batches = append(v.batches, rl.Evaluation{AfterEpisodes: episodes, AfterSteps: steps})
	}
	batch := &v.batches[len(v.batches)-1]
	e.Index, e.Trained = len(batch.Episodes), false
	batch.Episodes = append(batch.Episodes, e)
	return nil
}
