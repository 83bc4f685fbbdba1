# What each device of kernel-dyna is worth, on a task that needs it.
name: dyna-ablation
seeds: {from: 7000, n: 40}
params:
  agent: kernel-dyna
  eval_episodes: 20
variants:
  - {env: Acrobot-v1, episodes: 10, without: [none, metric, carry]}
  - {env: MountainCarContinuous-v0, episodes: 10, without: [none, novelty]}
  - {env: CartPole-v1, episodes: 30, without: [none, rest]}
  - {env: LunarLander-v3, episodes: 30, without: [none, blame, boldness, switches]}
