# SAC on the RL Zoo's two tasks, for as many steps. Its one published run of each
# scores -157 and 260, with networks of 256x256 and 400x300 and a minibatch of 256
# at every step. These smaller settings take a few minutes in all on one core.
seeds: {from: 1000, n: 5}
params:
  agent: sac
  eval_episodes: 100
  hidden: 64x64
  batch_size: 128
variants:
  - env: Pendulum-v1
    total_steps: 20_000
  - env: LunarLanderContinuous-v3
    total_steps: 500_000
    envs: 8
    capacity: 50_000 # while it remembers its first crashes, the lander can hover for ever
    learning_starts: 10_000
    train_every: 8
    target_every: 8
    target_rate: 0.02
    gamma: 0.995
    init: orthogonal
    lr: 3e-3
    lr_schedule: linear
    target_entropy_per_dim: -0.7
