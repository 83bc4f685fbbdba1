# Switches off each of kernel-ac's devices in turn, on three tasks: about ten minutes of CPU time.
# `sweep compare runs/ablation --latex table.tex` sets the differences side by side.
seeds: {from: 1000, n: 10}
params:
  env: [LunarLander-v3, Acrobot-v1, MountainCar-v0]
  agent: kernel-ac
  episodes: 100
  eval_episodes: 10
  checkpoint: false
ablate:
  action_repeat: 1
  advantage_lambda: 0
  age_weight: 0
  alignment: 0
  crowding_cost: 0
  eps_start: 0
  greediness: 0
  hold_distance: 1e9
  luck_share: 0
  momentum: 0
  optimism: 0
  persistence: 0
  regret_cut: 0
  residual_clip: 1e9
  round_share: 0
  settling: 0
  still_distance: 0
  taper: 0
  value_lambda: 0
