# Return against real steps: kernel-dyna beside the other agents, each with its defaults.
# `sweep report runs/dyna-steps --evals --figures figures` draws it.
name: dyna-steps
seeds: {from: 5000, n: 3}
params:
  total_steps: 20_000
  eval_episodes: 10
  eval_every_steps: 1000
variants:
  - env: [LunarLander-v3, CartPole-v1, Acrobot-v1, MountainCar-v0]
    agent: [kernel-dyna, kernel-ac, ppo, dqn]
  - env: [LunarLanderContinuous-v3, InvertedPendulum-v5, Pendulum-v1, MountainCarContinuous-v0]
    agent: [kernel-dyna, kernel-ac, ppo, sac]
