package physics

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rlsweep/param"
)

// recording is an episode of real Gymnasium, from scripts/record_episodes.py.
type recording struct {
	Policy                string
	Options               map[string]any
	Seed                  *int64      // nil continues from the recording before
	Float32               bool        // the observations are written with only that precision
	Observations, Actions [][]float64 // the reset's observation first
	Rewards               []float64
	Terminated, Truncated bool
}

func readLines[T any](t testing.TB, name string) (records []T) {
	t.Helper()
	file, err := os.Open(filepath.Join("testdata", name+".jsonl.gz"))
	must(t, err)
	defer func() { must(t, file.Close()) }()
	text, err := gzip.NewReader(file)
	must(t, err)
	for lines := json.NewDecoder(text); lines.More(); {
		var record T
		must(t, lines.Decode(&record))
		records = append(records, record)
	}
	if len(records) == 0 {
		t.Fatalf("%s is empty", name)
	}
	return records
}

func readRecordings(t testing.TB, name string) []recording {
	recordings := readLines[recording](t, name)
	for _, r := range recordings {
		if !r.Float32 {
			continue
		}
		for _, observation := range r.Observations {
			for i := range observation {
				observation[i] = single(observation[i])
			}
		}
	}
	return recordings
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, name string, options map[string]any) Env {
	t.Helper()
	definitions := Builtin()
	settings := definitions[slices.IndexFunc(definitions, func(d Definition) bool { return d.Name == name })].Settings()
	given := map[string][]string{}
	for key, value := range options {
		given[key] = []string{fmt.Sprint(value)}
	}
	if resolved := param.Resolve(given, settings.Declare); resolved.Faults != nil {
		t.Fatal(resolved.Faults)
	}
	env, err := settings.Open(t.Context(), 0)
	must(t, err)
	return env
}

// replay plays the first steps of each recording from its seed and actions.
// Observations may be off by tolerance(step); all else must be equal.
func replay(t *testing.T, name string, steps int, tolerance func(r *recording, step int) float64) {
	var env Env
	for index, r := range readRecordings(t, name) {
		seed := Continue
		if r.Seed != nil {
			seed, env = *r.Seed, Limit(open(t, name, r.Options), 0)
		}
		if err := r.follow(env, seed, steps, tolerance); err != nil {
			t.Errorf("recording %d (%s, %v): %v", index, r.Policy, r.Options, err)
		}
	}
}

func (r *recording) follow(env Env, seed int64, steps int, tolerance func(*recording, int) float64) error {
	observation, err := env.Reset(seed)
	if err != nil {
		return err
	}
	if !slices.Equal(observation, r.Observations[0]) {
		return fmt.Errorf("reset gave %v, want %v", observation, r.Observations[0])
	}
	for i, action := range r.Actions[:min(steps, len(r.Actions))] {
		last := i == len(r.Actions)-1
		want := Outcome{r.Observations[i+1], r.Rewards[i], last && r.Terminated, last && r.Truncated}
		got, err := env.Step(action)
		if err != nil {
			return err
		}
		if distance(got.Observation, want.Observation) > tolerance(r, i+1) ||
			got.Reward != want.Reward || got.Terminated != want.Terminated || got.Truncated != want.Truncated {
			return fmt.Errorf("step %d gave\n%v, want\n%v", i+1, got, want)
		}
	}
	return nil
}

// distance is the largest difference, and infinite where a is not a number.
func distance(a, b []float64) (largest float64) {
	for i := range a {
		if math.IsNaN(a[i]) {
			return math.Inf(1)
		}
		largest = max(largest, a[i]-b[i], b[i]-a[i])
	}
	return largest
}
