# What keeps the double pendulum solved. It needs Gymnasium with MuJoCo.
name: dyna-ablation-gym
seeds: {from: 6000, n: 5}
params:
  agent: kernel-dyna
  env: gym:InvertedDoublePendulum-v5
  episodes: 60
  eval_episodes: 2
  eval_every: 10
  without: [none, rest, variety]
