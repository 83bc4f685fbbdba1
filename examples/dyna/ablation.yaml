# What each device of kernel-dyna is worth, on a task that needs it.
name: dyna-ablation
seeds: {from: 100, n: 8}
params:
  agent: kernel-dyna
  eval_episodes: 20
variants:
  - {env: Pendulum-v1, episodes: 10, without: [none, metric, carry]}
  - {env: MountainCarContinuous-v0, episodes: 10, without: [none, novelty]}
  - {env: LunarLanderContinuous-v3, episodes: 30, eval_every: 5, without: [none, blame, boldness, potential, switches]}
