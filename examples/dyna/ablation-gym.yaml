# What keeps the double pendulum solved. It needs Gymnasium with MuJoCo.
name: dyna-ablation-gym
seeds: {from: 100, n: 4}
params:
  agent: kernel-dyna
  env: gym:InvertedDoublePendulum-v5
  episodes: 70
  eval_episodes: 3
  eval_every: 10
  without: [none, rest, variety]
