# How far each main parameter can move from its default, one at a time.
seeds: {from: 3000, n: 6}
params:
  env: LunarLander-v3
  agent: kernel-ac
  episodes: 100
variants:
  - {}
  - reg: [0.01, 0.1, 1, 3, 10]
  - max_nystrom: [50, 100, 250, 1000]
  - gamma: [0.95, 0.98, 0.995, 0.999]
  - capacity: [1000, 3000, 10000]
