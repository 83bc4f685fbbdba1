# What each device of kernel-dyna is worth, on a task that needs it.
name: dyna-ablation
seeds: {from: 6000, n: 12}
params:
  agent: kernel-dyna
  eval_episodes: 20
variants:
  - {env: Acrobot-v1, episodes: 10, without: [none, gusts, metric, carry]}
  - {env: MountainCarContinuous-v0, episodes: 10, without: [none, novelty]}
  - {env: LunarLanderContinuous-v3, episodes: 20, without: [none, blame, boldness, potential, switches, metric, carry, gusts]}
