package trainer

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"rlsweep/rl"
	"rlsweep/sweep/internal/trainer/internal/scriptlog"
)

const exampleLine = `{"return": 12.5, "steps": 200}`

// parseEpisode reads the line that came so many seconds after the previous episode's.
func parseEpisode(line []byte, previous rl.Episode, seconds float64) (rl.Episode, error) {
	r, err := parseReport(line)
	if err != nil {
		return rl.Episode{}, fmt.Errorf("sent %.200q, which %w", line, err)
	}
	e := rl.Episode{
		Index:        previous.Index + 1,
		Return:       r.take("return", math.NaN()),
		Steps:        int(r.take("steps", 0)),
		EnvSeed:      int64(r.take("env_seed", -1)),
		Terminated:   r.take("terminated", 0) != 0,
		Truncated:    r.take("truncated", 0) != 0,
		Updates:      int(r.take("updates", float64(previous.Updates))),
		TrainSeconds: r.take("train_seconds", 0),
	}
	e.PlaySeconds = r.take("play_seconds", max(0, seconds-e.TrainSeconds))
	e.Trained = e.Updates > previous.Updates || e.TrainSeconds > 0
	if math.IsNaN(e.Return) {
		return e, fmt.Errorf("%w: the return of episode %d is not a finite number", rl.ErrDiverged, e.Index)
	}
	e.Stats = rl.Stats(r)
	return e, nil
}

// report is a line's numbers under dotted names, with NaN for what is not finite.
type report map[string]float64

// notFinite stands for Python's NaN and Infinity, which JSON lacks.
const notFinite = "\x00"

func asJSON(line []byte) []byte {
	return scriptlog.ReplaceNonFinite(line, func([]byte) []byte { return []byte(`"\u0000"`) })
}

func parseReport(line []byte) (report, error) {
	var object map[string]any
	if json.Unmarshal(asJSON(line), &object) != nil {
		return nil, fmt.Errorf("is not an episode like %s, in JSON and on a line of its own", exampleLine)
	}
	r := report{}
	if err := r.add("", object); err != nil {
		return nil, err
	}
	for _, key := range []string{"return", "steps"} {
		if _, ok := object[key]; !ok {
			return nil, fmt.Errorf("has no %q; an episode is like %s", key, exampleLine)
		}
	}
	for _, key := range []string{"steps", "env_seed", "updates"} {
		if n, ok := r[key]; (!isCount(n) || !ok && key == "steps") && (key == "steps" || !math.IsNaN(n)) {
			return nil, fmt.Errorf("must have a whole number from 0 up for %q", key)
		}
	}
	for _, key := range []string{"train_seconds", "play_seconds"} {
		if r[key] < 0 {
			return nil, fmt.Errorf("must have a number from 0 up for %q", key)
		}
	}
	return r, nil
}

func isCount(n float64) bool { return n >= 0 && n < 1<<53 && n == math.Trunc(n) }

func (r report) add(prefix string, object map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		name := prefix + key
		switch value := object[key].(type) {
		case float64:
			r[name] = value
		case bool:
			if r[name] = 0; value {
				r[name] = 1
			}
		case nil:
		case string:
			if r[name] = math.NaN(); value != notFinite {
				return fmt.Errorf("must have a number, true or false for %q", name)
			}
		case map[string]any:
			if err := r.add(name+".", value); err != nil {
				return err
			}
		default:
			return fmt.Errorf("must have a number, true or false for %q", name)
		}
	}
	return nil
}

// take removes a key that has a column of its own.
func (r report) take(key string, otherwise float64) float64 {
	value, ok := r[key]
	delete(r, key)
	if !ok || math.IsNaN(value) {
		return otherwise
	}
	return value
}
