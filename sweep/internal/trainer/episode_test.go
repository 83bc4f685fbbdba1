package trainer

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"rlsweep/rl"
)

var fourth = rl.Episode{Index: 3, Updates: 5}

var goodLines = map[string]rl.Episode{
	`{"return": -1.5, "steps": 200.0}`: {Index: 4, EnvSeed: -1, Return: -1.5, Steps: 200, Updates: 5, PlaySeconds: 2, Stats: rl.Stats{}},
	`{"return": 1, "steps": 2, "terminated": true, "env_seed": 7, "updates": 6, "train_seconds": 0.5}`: {
		Index: 4, EnvSeed: 7, Return: 1, Steps: 2, Terminated: true, Updates: 6, Trained: true, PlaySeconds: 1.5, TrainSeconds: 0.5, Stats: rl.Stats{},
	},
	`{"return": 1, "steps": 2, "env_seed": null, "loss": 0.1, "kl": null, "NaN count": 0, "eval": {"won": true}}`: {
		Index: 4, EnvSeed: -1, Return: 1, Steps: 2, Updates: 5, PlaySeconds: 2, Stats: rl.Stats{"loss": 0.1, "NaN count": 0, "eval.won": 1},
	},
}

var badLines = map[string]string{
	`Epoch 1`:                                        "is not an episode like",
	`{'return': 1, 'steps': 2}`:                      "is not an episode",
	`[1, 2]`:                                         "is not an episode",
	`{"reward": 1, "steps": 2}`:                      `has no "return"`,
	`{"return": 1}`:                                  `has no "steps"`,
	`{"return": "1", "steps": 2}`:                    `a number, true or false for "return"`,
	`{"return": 1, "steps": 2.5}`:                    `whole number from 0 up for "steps"`,
	`{"return": 1, "steps": null}`:                   `whole number from 0 up for "steps"`,
	`{"return": 1, "steps": 2, "updates":-1}`:        `whole number from 0 up for "updates"`,
	`{"return": 1, "steps": 2, "train_seconds": -4}`: `number from 0 up for "train_seconds"`,
	`{"return": Infinity, "steps": 2}`:               "diverged",
}

func TestLinesBecomeEpisodes(t *testing.T) {
	for line, want := range goodLines {
		if got, err := parseEpisode([]byte(line), fourth, 2); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", line, got, err, want)
		}
	}
	for line, want := range badLines {
		if _, err := parseEpisode([]byte(line), fourth, 2); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestAMetricThatIsNotFiniteIsToldFromNone(t *testing.T) {
	e, err := parseEpisode([]byte(`{"return": 1, "steps": 2, "kl": NaN, "low": -Infinity, "none": null}`), fourth, 2)
	if err != nil || len(e.Stats) != 2 || !math.IsNaN(e.Stats["kl"]) || !math.IsNaN(e.Stats["low"]) {
		t.Errorf("got %v, and %v", e.Stats, err)
	}
}

func FuzzEpisode(f *testing.F) {
	for line := range goodLines {
		f.Add(line)
	}
	for line := range badLines {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		e, err := parseEpisode([]byte(line), fourth, 2)
		if err != nil {
			return
		}
		for _, x := range []float64{e.Return, e.PlaySeconds, e.TrainSeconds} {
			if math.IsNaN(x) || math.IsInf(x, 0) || e.Steps < 0 || e.Updates < 0 {
				t.Fatalf("accepted %+v", e)
			}
		}
	})
}
