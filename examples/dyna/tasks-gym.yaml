# kernel-dyna with its defaults on two larger tasks. It needs Gymnasium with MuJoCo.
name: dyna-tasks-gym
seeds: {from: 5000, n: 5}
params:
  agent: kernel-dyna
variants:
  - {env: "gym:Reacher-v5", episodes: 40, eval_episodes: 20}
  - {env: "gym:InvertedDoublePendulum-v5", episodes: 100, eval_episodes: 10, eval_every: 50}
