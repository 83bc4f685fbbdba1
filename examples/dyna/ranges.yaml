# How much gamma and reg matter to kernel-dyna. On these tasks, any gamma above 0.997 gives the same job.
name: dyna-ranges
seeds: {from: 5000, n: 5}
params:
  agent: kernel-dyna
  eval_episodes: 20
variants:
  - {env: Pendulum-v1, episodes: 10, gamma: [0.98, 0.997]}
  - {env: Pendulum-v1, episodes: 10, reg: [0.003, 0.03, 3, 30]}
  - {env: LunarLander-v3, episodes: 100, gamma: [0.98, 0.99, 0.997]}
  - {env: LunarLander-v3, episodes: 100, reg: [0.003, 0.03, 3, 30]}
