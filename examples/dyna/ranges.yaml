# How much gamma and reg matter to kernel-dyna.
name: dyna-ranges
seeds: {from: 5000, n: 5}
params:
  agent: kernel-dyna
  eval_episodes: 20
variants:
  - {env: Pendulum-v1, episodes: 10, gamma: [0.98, 0.997]}
  - {env: Pendulum-v1, episodes: 10, reg: [0.001, 1]}
  - {env: LunarLander-v3, episodes: 60, gamma: [0.98, 0.99, 0.997]}
  - {env: LunarLander-v3, episodes: 60, reg: [0.001, 1]}
