# PPO on the lander, in a small budget of steps.
seeds: 5
params:
  env: LunarLander-v3
  agent: ppo
  total_steps: 100000
  eval_episodes: 10
  lr: {log: [1e-4, 1e-2]}
  gamma: {log_complement: [0.97, 0.9995]}
  epochs: {log: [2, 20]}
  rollout_steps: [64, 128, 256, 512, 1024]
search: {method: bayes, runs: 96, batch: 8, confirm: 10}
