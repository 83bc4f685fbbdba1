# The four kernel agents on nine control tasks, all with the same defaults.
# `sweep best runs/control` ranks their greedy play.
seeds: {from: 3000, n: 20}
params:
  agent: [kernel-ac, kernel-q, kernel-pg, kernel-hjb]
  episodes: 100
  eval_episodes: 20
variants:
  - env: [LunarLander-v3, LunarLanderContinuous-v3, CartPole-v1, InvertedPendulum-v5]
  - env: [Acrobot-v1, MountainCar-v0, MountainCarContinuous-v0, Pendulum-v1]
  - {env: LunarLander-v3, env.enable_wind: true}
