# DQN on two more tasks, for as many steps as the RL Zoo's one published run of each, which
# scores -77 and -101. Acrobot has its settings. On MountainCar those average -143, so
# these were tuned, on seeds below 10. A seed takes up to a minute.
seeds: {from: 1000, n: 5}
params:
  agent: dqn
  eval_episodes: 100

  hidden: 256x256
  activation: relu
  batch_size: 128
  target_rate: 1
  eps_schedule: linear
  eps_start: 1
  adam_epsilon: 1e-8
  max_grad_norm: 10
variants:
  - env: Acrobot-v1
    total_steps: 100_000
    init: uniform
    loss: huber
    gamma: 0.99
    capacity: 50_000
    learning_starts: 0
    train_every: 4
    gradient_steps: 4
    target_every: 250
    eps_end: 0.1
    eps_steps: 12_000
    lr: 6.3e-4
  - env: MountainCar-v0
    total_steps: 120_000
    init: orthogonal
    loss: squared
    gamma: 0.985
    capacity: 10_000
    learning_starts: 1000
    train_every: 16
    gradient_steps: 6
    target_every: 160
    eps_end: 0.05
    eps_steps: 10_000
    lr: 5e-3
    lr_schedule: linear
