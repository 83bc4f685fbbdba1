//go:build interop

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func newTasksBench(t *testing.T, grid string) bench {
	b := newBench(t, grid)
	tasks, err := os.ReadFile("testdata/interop/tasks.py")
	b.must(err)
	b.write("tasks.py", string(tasks))
	return b
}

func TestInteropRowsHoldRawReturnsUnderWrappers(t *testing.T) {
	b := newTasksBench(t, `params: {agent: random, episodes: 2, max_steps: 50, env: "gym:Pendulum-v1"}
variants:
  - {label: plain}
  - {label: own, env: "gym:tasks:Normalised"}
  - label: listed
    env.wrappers:
      - gymnasium.wrappers.NormalizeObservation
      - gymnasium.wrappers.NormalizeReward: {gamma: 0.9}
  - label: clipped
    env.wrappers: [{gymnasium.wrappers.ClipReward: {min_reward: 1, max_reward: 1}}]`)
	if output := b.run("out"); strings.Contains(output, "warning") {
		t.Errorf("there is a warning in:\n%s", output)
	}
	const compare = `import pandas as pd
r = pd.read_parquet("out/episodes").groupby("label").episode_return.apply(list)
print(r["plain"] == r["own"] == r["listed"], r["plain"][0] < -50, r["clipped"])`
	if got := b.python(compare); got != "True True [50.0, 50.0]" {
		t.Error(got)
	}
}

func TestInteropPPOLearnsSeveralChoicesAtOnce(t *testing.T) {
	b := newTasksBench(t, `params: {agent: ppo, env: "gym:tasks:Copy", episodes: 600, rollout_steps: 64, hidden: 8, lr: 0.02, eval_episodes: 8}
variants:
  - env.binary: [false, true]
  - {agent: random, env: "gym:tasks:Own", env.wrappers: a.b}`)
	b.run("out")
	const summary = `import pandas as pd
rows, evals = pd.read_parquet("out/episodes"), pd.read_parquet("out/evals").query("agent == 'ppo'")
print(evals.episode_return.min(), set(evals.metrics), (rows.success == (rows.episode_return == 2)).all(), 0.08 < rows.query("agent == 'random'").success.mean() < 0.17)`
	if got := b.python(summary); got != `2.0 {'{"info.loss":7,"is_success":1,"parts.right":2}'} True True` {
		t.Error(got)
	}
	const play = `import pandas as pd, runpy, sys
job = pd.read_parquet("out/evals").query("agent == 'ppo'").job_id.iloc[0]
sys.path.append(%q)
sys.argv = ["play", f"out/checkpoints/{job}/params.npz", "--episodes", "6", "--trust"]
runpy.run_module("play_checkpoint", run_name="__main__")`
	scripts, err := filepath.Abs("../../../scripts")
	b.must(err)
	if got := b.python(fmt.Sprintf(play, scripts)); !strings.Contains(got, "mean return 2.0 over 6 episodes") {
		t.Errorf("the script played:\n%s", got)
	}
	if ranking := b.sweep("best", "out", "--evals"); !strings.Contains(ranking, "100%") {
		t.Errorf("no rate of success in:\n%s", ranking)
	}
}
