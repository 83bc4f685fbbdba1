//go:build interop

package cli

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func newHabitsBench(t *testing.T, grid string) bench {
	b := newBench(t, grid)
	for _, name := range []string{"habits.py", "threaded.py", "tasks.py"} {
		source, err := os.ReadFile(filepath.Join("testdata/interop", name))
		b.must(err)
		b.write(name, string(source))
	}
	return b
}

func (b bench) contents(name string) string {
	text, err := os.ReadFile(filepath.Join(b.dir, name))
	b.must(err)
	return string(text)
}

func TestInteropRowsDoNotDependOnHowLanesAreSpread(t *testing.T) {
	b := newHabitsBench(t, `params: {agent: ppo, env: "gym:habits:Walk", envs: 3, rollout_steps: 32, hidden: 4, episodes: 120, eval_episodes: 1, eval_every_steps: 505}
variants:
  - env.habit: [draws, counts, reads]
  - {env: "gym:habits:Clipped", max_steps: 25, episodes: 20}`)
	log := b.run("one")
	if strings.Count(log, "process of its own") != 1 || !strings.Contains(log, "the variable habits.TOTALS") {
		t.Errorf("only the environment with a global should be set apart:\n%s", log)
	}
	for _, cpus := range []string{"2", "4"} { // with 4, each has a process of its own
		b.run(cpus, "--set", "job_cpus="+cpus)
		if !reflect.DeepEqual(b.returns(cpus), b.returns("one")) {
			t.Errorf("%s processes give other returns than one", cpus)
		}
	}
}

func TestInteropAFaultyEnvironmentFailsItsOwnJobAlone(t *testing.T) {
	b := newHabitsBench(t, `params: {agent: random, env: "gym:habits:Walk", episodes: 20, env.timeout: 60}
variants:
  - env.habit: [crashes, "", exits, prints, forbids, dated, spawns, tells]
  - {env: "gym:threaded:Helped"}`)
	output, _ := b.command("run", "out", "-j", "1").CombinedOutput()
	for _, want := range []string{
		`was killed by SIGSEGV without answering step.*habits.py", line \d+ in step`, `exited with status 3 without answering step`,
		`the action mask allows nothing`, `refused step: ValueError: [^:]*got 4\) \(that is the older Gym's`, `5 of 9 are done`,
	} {
		if !regexp.MustCompile(want).Match(output) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	for pid := range strings.FieldsSeq(b.contents("spawned")) {
		if number, _ := strconv.Atoi(pid); syscall.Kill(number, 0) == nil {
			t.Errorf("process %s has outlived the run", pid)
		}
	}
	printed := 0
	for id := range b.returns("out") {
		log := b.sweep("logs", "out", id)
		printed += strings.Count(log, "said in C")
	}
	if printed != 1 {
		t.Errorf("the jobs' logs have what one job printed %d times", printed)
	}
}

func TestInteropAHangingEnvironmentTimesOut(t *testing.T) {
	b := newHabitsBench(t, `params: {agent: random, env: "gym:habits:Walk", episodes: 20, env.timeout: 6, env.habit: hangs}`)
	if output, _ := b.command("run", "out").CombinedOutput(); !strings.Contains(string(output), "did not answer for 6s; raise env.timeout") {
		t.Errorf("the run said:\n%s", output)
	}
}

func TestInteropJobsShareOneImportAndNothingElse(t *testing.T) {
	b := newHabitsBench(t, `{seeds: 4, params: {agent: random, env: "gym:habits:Walk", episodes: 1}}`)
	b.run("out", "-j", "1")
	if imports := len(b.contents("imports")); imports != 1 {
		t.Errorf("the module was imported %d times", imports)
	}
	for id := range b.returns("out") {
		if log := b.sweep("logs", "out", id); strings.Count(log, "habits is imported") != 1 {
			t.Errorf("job %s has the log:\n%s", id, log)
		}
	}
	b.run("fresh", "-j", "1", "--set", "env.habit=remembers", "--set", "eval_episodes=1")
}

func TestInteropImportingPandasLeavesAParentFitToFork(t *testing.T) {
	b := newHabitsBench(t, `{seeds: 2, params: {agent: random, env: "gym:trading:Walk", episodes: 1}}`)
	b.write("trading.py", "import pandas, habits")
	b.run("out", "-j", "1")
	if imports := len(b.contents("imports")); imports != 1 {
		t.Errorf("the module was imported %d times", imports)
	}
}

func TestInteropSeedsDoNotShareTheNoiseOfAnUnseededGenerator(t *testing.T) {
	const drawsLate = `import random, numpy, gymnasium, habits
UNSEEDED = [%s]
class Gamble(habits.Walk):
    def step(self, action):
        observation, _, *rest = super().step(action)
        return observation, UNSEEDED[0].random() if self.age > 150 else 0.0, *rest
gymnasium.register("Gamble", Gamble)
`
	for _, generator := range []string{"numpy.random.default_rng()", "random.Random()"} {
		b := newHabitsBench(t, `{seeds: 2, params: {agent: random, env: "gym:gambles:Gamble", episodes: 16}}`)
		b.write("gambles.py", fmt.Sprintf(drawsLate, generator))
		b.run("out", "-j", "1")
		if returns := slices.Collect(maps.Values(b.returns("out"))); slices.Equal(returns[0], returns[1]) {
			t.Errorf("with %s, both seeds have the returns %v", generator, returns[0])
		}
	}
}

func TestInteropMaxStepsCountsTheAgentsSteps(t *testing.T) {
	const grid = `params: {agent: random, env: "gym:Pendulum-v1", episodes: 1, max_steps: 100, env.wrappers: [habits.Skip, gymnasium.wrappers.ClipAction]}`
	b := newHabitsBench(t, grid)
	b.run("out")
	if returns := slices.Collect(maps.Values(b.returns("out"))); returns[0][0] != 400 {
		t.Errorf("100 steps of four frames return %v", returns)
	}
}

func TestInteropNormalisedJobsGoOnToTheSameRowsAfterKills(t *testing.T) {
	b := newHabitsBench(t, `params: {agent: ppo, envs: 3, rollout_steps: 32, hidden: 4, total_steps: 5000, eval_episodes: 1, eval_every_steps: 1001, snapshot_seconds: 0.02}
variants:
  - {env: "gym:habits:Clipped", max_steps: 50}
  - {env: "gym:habits:Locked", env.method: true}`)
	start := time.Now()
	b.run("unbroken", "-j", "2")
	whole, random := time.Since(start), rand.New(rand.NewPCG(3, 0))
	// A snapshot shows that the jobs are past their start, however slow that is. The first
	// cut follows it at once, or the jobs could end before any cut.
	for cut := range 3 {
		command := b.command("run", "cut", "-j", "2")
		b.must(command.Start())
		for began := time.Now(); len(b.snapshots("cut")) == 0 && time.Since(began) < 10*whole; {
			time.Sleep(5 * time.Millisecond)
		}
		time.Sleep(time.Duration(random.Float64() * float64(cut) * float64(whole) / 8))
		_ = command.Process.Kill() // it may have ended
		_ = command.Wait()
		if len(b.snapshots("cut")) == 0 {
			break
		}
	}
	if log := b.run("cut"); strings.Contains(log, "passes over") || b.attempts("cut")[1] == 2 {
		t.Errorf("no job went on from its snapshot:\n%s", log)
	}
	b.requireWithin(b.everything("cut"), b.everything("unbroken"))
}

func TestInteropWhatTheBridgeCannotServeIsRefusedByName(t *testing.T) {
	b := newBench(t, `params: {agent: random, episodes: 1, env: "gym:odd:Odd", env.space: [image, sequence, unbounded]}`)
	b.write("odd.py", `import gymnasium as gym
from gymnasium.spaces import Box, Sequence
class Odd(gym.Env):
    def __init__(self, space):
        self.observation_space = {"image": Box(0, 1, (200, 200)), "sequence": Sequence(Box(0, 1))}.get(space, Box(0, 1))
        self.action_space = Box(0, float("inf") if space == "unbounded" else 1)
gym.register("Odd", Odd)`)
	output, _ := b.command("run", "out").CombinedOutput()
	for _, want := range []string{"which is 40000 numbers; wrap", "the observations are Sequence(", "the actions are Box(0.0, inf"} {
		if !strings.Contains(string(output), want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	b.write("gymnasium.py", `__version__ = "0.26.3"`)
	if output, _ := b.command("run", "out").CombinedOutput(); !strings.Contains(string(output), "has Gymnasium 0.26.3, and sweep needs 0.29") {
		t.Errorf("an old Gymnasium gives:\n%s", output)
	}
}
