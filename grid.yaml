# Two kernel agents learn to land: about a minute on two cores.
# `sweep list kernel-q` shows every key; docs/grid.md explains the format.
name: lander
seeds: 2
params:
  env: LunarLander-v3
  agent: [kernel-q, kernel-ac]
  episodes: 100
  reg: [0.2, 0.6]
  gamma: [0.98, 0.99]
  max_nystrom: [100, 250]
  capacity: [3000, 6000]
zip: [[max_nystrom, capacity]] # a small model, or a large one
