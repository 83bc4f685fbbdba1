# The folder "run" holds the checkpoint arrays that the first release lacked: a kernel's projection
# and hold, SAC's networks, and PPO's statistics. Later releases must replay it, so leave it as it is.
# It was made in this folder by:
#   sweep run grid.yaml --out run
seeds: 1
params: {episodes: 6, eval_episodes: 2, max_steps: 60}
variants:
  - {agent: kernel-q, env: CartPole-v1, max_nystrom: 20}
  - {agent: kernel-ac, env: LunarLanderContinuous-v3, max_nystrom: 20}
  - {agent: sac, env: Pendulum-v1, hidden: 8, batch_size: 8}
  - {agent: ppo, env: LunarLander-v3, hidden: 8, rollout_steps: 64, normalize_observations: true}
