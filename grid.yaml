# Three kernel agents learn to land: about a minute on two cores.
# `sweep list kernel-dyna` shows every key; docs/grid.md explains the format.
name: lander
seeds: 3
params:
  env: LunarLander-v3
  episodes: 100
  eval_episodes: 10
variants:
  - agent: kernel-dyna # learns a model of the lander, and practises in it
  - agent: [kernel-q, kernel-ac]
    reg: [0.3, 1]
    gamma: [0.985, 0.991]
    max_nystrom: [250, 500]
    capacity: [10000, 20000]
zip: [[max_nystrom, capacity]] # a small model, or the default one
