package trainer

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"rlsweep/rl"
)

func TestABudgetOfStepsMustBeSpent(t *testing.T) {
	for _, c := range []struct {
		name               string
		episodes, steps    int
		request            Request
		parallelEnvs       int
		mayStopEarly, done bool
	}{
		{name: "stopped early", episodes: 1, steps: 100},
		{name: "short of half", episodes: 49, steps: 100},
		{name: "half", episodes: 50, steps: 100, done: true},
		{name: "solved", episodes: 1, steps: 100, mayStopEarly: true, done: true},
		{name: "no steps", episodes: 5},
		{name: "exact", episodes: 100, steps: 100, done: true},
		{name: "over", episodes: 4, steps: 3000, done: true},
		{name: "the last was cut", episodes: 3, steps: 3000, done: true},
		{name: "a long last one was cut", episodes: 91, steps: 100, request: Request{MaxSteps: 1000, EnvLimit: 100}, done: true},
		{name: "whole rollouts", episodes: 96, steps: 100, done: true},
		{name: "one cut in each of n_envs", episodes: 5, steps: 500, request: Request{EnvLimit: 500, Args: map[string]any{"n_envs": 16}}, done: true},
		{name: "one cut in each of parallel_envs", episodes: 5, steps: 500, request: Request{EnvLimit: 500}, parallelEnvs: 16, done: true},
	} {
		script := fmt.Sprintf(`for _ in $(seq %d); do echo '{"return": 1, "steps": %d}'; done`, c.episodes, c.steps)
		c.request.TotalSteps = 10000
		episodes, err := runOnce(t, Settings{Command: []string{"sh", "-c", script}, ParallelEnvs: c.parallelEnvs, MayStopEarly: c.mayStopEarly}, c.request)
		refusal := fmt.Sprintf("reported %d of the 10000 steps", c.episodes*c.steps)
		if c.done && (err != nil || len(episodes) != c.episodes) || !c.done && (err == nil || !strings.Contains(err.Error(), refusal)) {
			t.Errorf("%s: got %d episodes, and %v", c.name, len(episodes), err)
		}
	}
}

func TestAProgramThatIgnoresTheBudgetIsCutToIt(t *testing.T) {
	command := []string{"sh", "-c", `yes '{"return":1,"steps":10}' | head -n 10`}
	for budget, want := range map[int]int{25: 3, 30: 3, 90: 10} {
		if episodes, err := runOnce(t, Settings{Command: command}, Request{TotalSteps: budget}); err != nil || len(episodes) != want {
			t.Errorf("%d steps: got %d episodes, and %v; want %d", budget, len(episodes), err, want)
		}
	}
}

func TestAProgramThatNeverStopsFails(t *testing.T) {
	episodes, err := runOnce(t, Settings{Command: []string{"yes", `{"return":1,"steps":1}`}}, Request{Episodes: 3})
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if err == nil || !strings.Contains(err.Error(), "more than were asked for") || episodes != nil || memory.HeapSys > 64<<20 {
		t.Errorf("got %d episodes in %d MiB, and %v", len(episodes), memory.HeapSys>>20, err)
	}
}

func TestEveryBudgetHasAnEnd(t *testing.T) {
	for _, request := range []Request{{}, {TotalSteps: 10}, {Episodes: 1e9}} {
		b := budget{Request: request}
		for b.spend(rl.Episode{}, 100) == nil {
			if b.bytes > maxReportBytes || request.TotalSteps > 0 && b.episodes > 2*maxSurplus {
				t.Fatalf("%+v goes on", b)
			}
		}
	}
}

func TestATranscriptIsSmallAndKeepsTimes(t *testing.T) {
	const lines = 20_000
	kept := newTranscript()
	for range lines {
		kept.add([]byte(`{"return":1,"steps":1}`), time.Second/4)
	}
	_ = kept.writer.Flush()
	size := kept.packed.Len()
	episodes := slices.Collect(kept.episodes)
	if size > lines || len(episodes) != lines || episodes[lines-1].Index != lines-1 || episodes[1].PlaySeconds != 0.25 {
		t.Errorf("%d episodes in %d bytes", len(episodes), size)
	}
}

func TestEpisodesBeforeADivergenceAreKept(t *testing.T) {
	command := []string{"printf", `{"return":1,"steps":1}\n{"return":NaN,"steps":1}\n`}
	if episodes, err := runOnce(t, Settings{Command: command}, Request{}); len(episodes) != 1 || !errors.Is(err, rl.ErrDiverged) {
		t.Errorf("got %v, %v", episodes, err)
	}
}
