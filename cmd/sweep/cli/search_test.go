package cli

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"
)

const noisySearch = `seeds: 4
params: {env: Count, agent: echo, episodes: 3, noise: 0.5, reg: {linear: [1, 3]}, gamma: {log_complement: [0.9, 0.999]}}
search: {method: bayes, runs: 30, batch: 4, confirm: 3}`

type searchOutcome struct {
	Returns map[string][]float64
	Pick    struct {
		ID        string `json:"config_id"`
		Pick      bool
		Confirmed float64
		Params    map[string]any
	}
}

func (b bench) searched(out string) (o searchOutcome) {
	text, err := exec.CommandContext(b.Context(), "sweep", "best", "--json", filepath.Join(b.dir, out)).Output()
	b.must(err)
	var ranking struct {
		Rankings []struct{ Configs []json.RawMessage }
	}
	b.must(json.Unmarshal(text, &ranking))
	b.must(json.Unmarshal(ranking.Rankings[0].Configs[0], &o.Pick))
	o.Returns = b.returns(out)
	return o
}

func TestASearchGivesTheSameRowsHoweverItRuns(t *testing.T) {
	b := newBench(t, noisySearch)
	start := time.Now()
	b.run("one", "-j", "1")
	meanDelay := float64(time.Since(start)) / 6
	want := b.searched("one")
	if len(want.Returns) != 36 || !want.Pick.Pick || want.Pick.Params["reg"].(float64) < 2.5 || want.Pick.Confirmed < 2 {
		t.Fatalf("%d jobs, and the pick %+v", len(want.Returns), want.Pick)
	}
	ways := map[string]func(out string){
		"eight": func(out string) { b.run(out, "-j", "8") },
		"killed": func(out string) {
			random := rand.New(rand.NewPCG(1000, 0))
			for range *kills {
				b.runAndSignal(out, time.Duration(meanDelay*random.ExpFloat64()), syscall.SIGKILL)
			}
			b.run(out)
		},
		"raced": func(out string) {
			rival := b.command("run", out)
			b.must(rival.Start())
			b.run(out)
			b.must(rival.Wait())
		},
		"sharded": func(out string) {
			for turn := range 11 {
				b.run(out, "--shard", fmt.Sprint(turn%2, "/2"))
			}
		},
		"extended": func(out string) {
			b.run(out, "--set", "search.runs=14", "--set", "search.confirm=0") // in the middle of a batch
			if log := b.run(out); !strings.Contains(log, "Ran 22 jobs") {
				t.Errorf("a larger budget did not go on from the smaller:\n%s", log)
			}
		},
	}
	for out, way := range ways {
		if way(out); !reflect.DeepEqual(b.searched(out), want) {
			t.Errorf("%s: other rows, or another pick, than on one worker", out)
		}
	}
}

// The stored batch stands for a release whose model chose otherwise.
func TestASearchGoesByItsStoredDecisions(t *testing.T) {
	b := newBench(t, noisySearch)
	firstBatch := func(out string, flags ...string) string {
		b.run(out, append(flags, "--shard", "0/2")...)
		paths, _ := filepath.Glob(filepath.Join(b.dir, out, "state/search/*/batch-1.json"))
		return paths[0]
	}
	own, other := firstBatch("own"), firstBatch("other", "--set", "search.seed=1")
	b.must(os.Rename(other, own))
	b.run("own")
	ran := b.returns("own")
	for id := range b.returns("other") {
		if ran[id] == nil {
			t.Errorf("job %s of the stored batch did not run", id)
		}
	}
	// Users' folders hold their decisions under this name.
	if key := filepath.Base(filepath.Dir(own)); key != "a5df36b5cbc592e0" {
		t.Errorf("the search's key is %s", key)
	}
}

func TestARaceGivesTheSameRowsHoweverItRuns(t *testing.T) {
	b := newBench(t, `seeds: 3
params: {agent: command, command: [awk, -v, "x={x}", -v, "seed={seed}", -f, train.awk], args.x: [0, 2, 9, 10]}
race: {max_seeds: 10}`)
	b.write("train.awk", `BEGIN { printf "{\"return\": %f, \"steps\": 1}\n", x + 2 * sin(seed * (x + 1)) }`)
	start := time.Now()
	b.run("one", "-j", "1")
	meanDelay, want := float64(time.Since(start))/6, b.returns("one")
	if len(want) <= 12 || len(want) >= 40 {
		t.Fatalf("the race took %d of 40 jobs", len(want))
	}
	b.run("eight", "-j", "8")
	random := rand.New(rand.NewPCG(1000, 0))
	for range *kills {
		b.runAndSignal("killed", time.Duration(meanDelay*random.ExpFloat64()), syscall.SIGKILL)
	}
	b.run("killed")
	for _, out := range []string{"eight", "killed"} {
		if !reflect.DeepEqual(b.returns(out), want) {
			t.Errorf("%s: other rows than on one worker", out)
		}
	}
}
