# Return against environment steps: two kernel agents beside PPO and DQN, each with its
# defaults. `sweep report runs/steps --figures figures` draws it.
seeds: {from: 3000, n: 5}
params:
  env: LunarLander-v3
  agent: [kernel-ac, kernel-q, ppo, dqn]
  total_steps: 40_000
