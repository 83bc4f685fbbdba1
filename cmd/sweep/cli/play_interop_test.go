//go:build interop

package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const everyKindOfCheckpoint = `
seeds: 1
params:
  env: LunarLander-v3
  env.gravity: -8
  episodes: 12
  max_steps: 120
  eval_episodes: 3
  max_nystrom: 60
  rollout_steps: 128
variants:
  - {agent: [kernel-q, kernel-hjb, kernel-ac, kernel-pg, dqn]}
  - {agent: [kernel-q, kernel-hjb, kernel-ac, kernel-pg], env: [LunarLanderContinuous-v3, Pendulum-v1]}
  - {agent: kernel-ac, env: [Acrobot-v1, MountainCar-v0, MountainCarContinuous-v0], action_repeat: 4}
  - {agent: kernel-dyna, env: [LunarLander-v3, LunarLanderContinuous-v3, Pendulum-v1], starts: 160, updates: 3}
  - {agent: kernel-dyna, env: CartPole-v1, episodes: 1, max_steps: 5}
  - {agent: [kernel-q, kernel-hjb], fit: per_episode}
  - {agent: kernel-ac, fit: lstd, kernel: gaussian, order: 3, reg: 0.01}
  - {agent: [ppo, controller], env: [LunarLander-v3, LunarLanderContinuous-v3, CartPole-v1]}
  - {agent: ppo, normalize_observations: true, normalize_rewards: true, env: [LunarLander-v3, Pendulum-v1]}
  - {agent: sac, env: [LunarLanderContinuous-v3, Pendulum-v1], max_steps: 40}
`

// compareReturns prints, for each job, whether the script's returns are those of
// the job's evaluation. Networks run in single precision in the product alone.
const compareReturns = `
import contextlib, io, runpy, sys
import numpy as np, pandas as pd
for job, rows in pd.read_parquet("run/evals").groupby("job_id"):
    sys.argv = ["play", f"run/checkpoints/{job}/params.npz", "--seeds", *map(str, rows.env_seed)]
    with contextlib.redirect_stdout(io.StringIO()) as table, contextlib.redirect_stderr(io.StringIO()):
        runpy.run_path(%q, run_name="__main__")
    played = pd.read_csv(io.StringIO(table.getvalue())).episode_return.values
    gap = np.median(abs(played - rows.episode_return.values))
    print("agrees" if gap < 0.05 else "differs", rows.agent.iloc[0], rows.env.iloc[0], played, rows.episode_return.values)
`

func TestInteropCheckpointsPlayAlikeInGymnasium(t *testing.T) {
	script, err := filepath.Abs("../../../scripts/play_checkpoint.py")
	if err != nil {
		t.Fatal(err)
	}
	b := newBench(t, everyKindOfCheckpoint)
	b.run("run")
	if report := b.python(fmt.Sprintf(compareReturns, script)); strings.Count(report, "agrees") != 33 {
		t.Errorf("want 33 jobs that agree:\n%s", report)
	}
}
