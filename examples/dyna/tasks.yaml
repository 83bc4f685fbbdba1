# kernel-dyna with its defaults on the built-in tasks. The seeds had no part in tuning.
name: dyna-tasks
seeds: {from: 5000, n: 20}
params:
  agent: kernel-dyna
  eval_episodes: 20
variants:
  - {env: [Pendulum-v1, CartPole-v1, Acrobot-v1], episodes: 10}
  - {env: InvertedPendulum-v5, episodes: 15}
  - {env: MountainCarContinuous-v0, episodes: 20}
  - {env: MountainCar-v0, episodes: 30}
  - {env: LunarLander-v3, episodes: 100, eval_every: 20}
  - {env: LunarLander-v3, env.enable_wind: true, episodes: 100}
  - {env: LunarLanderContinuous-v3, episodes: 100}
