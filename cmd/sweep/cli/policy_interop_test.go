//go:build interop

package cli

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const everyKindOfTask = `
seeds: 1
params: {episodes: 12, eval_episodes: 2, max_nystrom: 30, rollout_steps: 32, hidden: 8, learning_starts: 20, batch_size: 16, max_steps: 30}
variants:
  - {env: "gym:habits:Locked", env.method: true, agent: [kernel-q, kernel-ac, dqn, ppo, controller, random]}
  - {env: "gym:habits:Locked", env.method: false, agent: kernel-q, fit: per_episode}
  - {env: "gym:habits:Locked", env.method: false, agent: kernel-ac, fit: lstd}
  - {env: "gym:Taxi-v3", agent: dqn}
  - {env: "gym:Blackjack-v1", agent: ppo}
  - {env: "gym:tasks:Copy", agent: [ppo, kernel-ac, sac, random]}
  - {env: "gym:habits:Clipped", agent: sac}
  - {env: "gym:Pendulum-v1", agent: ppo, env.wrappers: [gymnasium.wrappers.NormalizeObservation, gymnasium.wrappers.NormalizeReward]}
  - {env: Pendulum-v1, agent: [random, controller]}
`

// playExported plays each job's exported policy as a user would, and prints whether it gives the
// returns of the job's evaluation. Only the environment with CleanRL's wrappers keeps its normaliser.
const playExported = `
import json, runpy, subprocess, sys
import gymnasium as gym, numpy as np, pandas as pd
for job, rows in pd.read_parquet("run/evals").groupby("job_id"):
    subprocess.run(["sweep", "export", "run", "--policy", job, "--to", job], check=True, capture_output=True)
    policy, params = runpy.run_path(job + "/policy.py")["Policy"](), json.loads(rows.params.iloc[0])
    options = {"method": params["env.method"]} if "env.method" in params else {}
    env = gym.make(params["env"].removeprefix("gym:"), max_episode_steps=30, **options)
    raw = env
    if "Clipped" in params["env"]:
        policy.freeze(env)
        raw = env.env
        while not isinstance(raw, gym.wrappers.NormalizeReward):
            raw = raw.env
        env = gym.wrappers.TimeLimit(raw.env, 30)
    returns = []
    for seed in rows.env_seed:
        (observation, info), total, over = env.reset(seed=seed), 0, False
        policy.reset()
        while not over:
            mask = env.unwrapped.action_masks() if options.get("method") else info.get("action_mask")
            action = policy(observation, mask)
            assert env.action_space.contains(action), (params, action)
            observation, reward, terminated, truncated, info = env.step(action)
            total, over = total + reward, terminated or truncated
        returns.append(total)
    print("agrees" if np.allclose(returns, rows.episode_return, atol=0.01) else "differs", params["agent"], params["env"], returns, list(rows.episode_return))
alone = "import sys; sys.modules['gymnasium'] = None; from policy import Policy; Policy().reset()"
subprocess.run([sys.executable, "-c", alone], cwd=job, check=True)
`

func TestInteropExportedPoliciesGiveTheReturnsOfTheirEvaluations(t *testing.T) {
	b := newHabitsBench(t, everyKindOfTask)
	b.run("run")
	if report := b.python(playExported); strings.Count(report, "agrees") != 18 {
		t.Errorf("want 18 jobs that agree:\n%s", report)
	}
}

func TestInteropReplayKeepsToMasksAndStatistics(t *testing.T) {
	b := newHabitsBench(t, `params: {agent: ppo, envs: 2, rollout_steps: 32, hidden: 8, episodes: 8, eval_episodes: 2, max_steps: 30}
variants:
  - {label: masked, env: "gym:habits:Locked", env.method: true}
  - {label: normalised, env: "gym:Pendulum-v1", env.wrappers: [gymnasium.wrappers.NormalizeObservation]}`)
	b.run("run")
	requireScore := func(config rankedConfig, flags ...string) {
		job := config.Jobs[0]
		output := b.sweep(append([]string{"replay", "run", job.ID, "--episodes", "2"}, flags...)...)
		if !regexp.MustCompile(fmt.Sprintf(`mean +%.2f\n`, job.Score)).MatchString(output) {
			t.Errorf("%s was evaluated at %v, but replays as\n%s", config.Label, job.Score, output)
		}
	}
	leaders := map[string]rankedConfig{}
	for _, config := range b.leaders("run", "--evals") {
		leaders[config.Label] = config
	}
	requireScore(leaders["masked"], "--trust")
	// Gymnasium's own code needs no trust, and is then not looked for in the working directory.
	b.write("numpy.py", `raise SystemExit("a stranger's file ran")`)
	requireScore(leaders["normalised"])
}

func TestInteropTheDocumentedPolicyPlays(t *testing.T) {
	page, err := filepath.Abs("../../../docs/policies.md")
	b := newBench(t, "params: {env: LunarLander-v3, agent: kernel-ac, episodes: 3}")
	b.must(err)
	b.run("runs/lander")
	b.sweep("export", "runs/lander", "--policy", "best", "--to", "lander")
	const follow = `import pathlib, re
exec(re.search(r"^\x60{3}python\n(.*?)^\x60{3}", pathlib.Path(%q).read_text(), re.M | re.S)[1])`
	if got := b.python(fmt.Sprintf(follow, page)); !regexp.MustCompile(`(?m)^-?\d+\.\d+$`).MatchString(got) {
		t.Errorf("it printed %q, and not a return", got)
	}
}
