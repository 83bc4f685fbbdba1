# What each device of kernel-dyna is worth, on a task that needs it.
name: dyna-ablation
seeds: {from: 7000, n: 30}
params:
  agent: kernel-dyna
  eval_episodes: 20
variants:
  - {env: Acrobot-v1, episodes: 10, without: [none, gusts, metric, carry]}
  - {env: Pendulum-v1, episodes: 10, without: [none, variety]}
  - {env: MountainCarContinuous-v0, episodes: 10, without: [none, novelty]}
  - {env: CartPole-v1, episodes: 30, eval_every: 5, without: [none, rest]}
  - {env: InvertedPendulum-v5, episodes: 15, without: [none, balance]}
  - {env: LunarLander-v3, episodes: 30, eval_every: 5, without: [none, blame, boldness, switches]}
