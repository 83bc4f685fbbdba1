# What five devices of kernel-dyna are worth, each on a task that needs it. ablation-rare.yaml has the rest.
name: dyna-ablation
seeds: {from: 7000, n: 40}
params:
  agent: kernel-dyna
  eval_episodes: 20
variants:
  - {env: Acrobot-v1, episodes: 10, without: [none, metric]}
  - {env: MountainCarContinuous-v0, episodes: 10, without: [none, novelty]}
  - {env: CartPole-v1, episodes: 30, without: [none, rest]}
  - {env: LunarLander-v3, episodes: 30, without: [none, boldness, switches]}
