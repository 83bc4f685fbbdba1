# The devices of kernel-dyna whose effects are small or rare, and so need many seeds.
name: dyna-ablation-rare
seeds: {from: 7000, n: 120}
params:
  agent: kernel-dyna
  eval_episodes: 20
variants:
  - {env: InvertedPendulum-v5, episodes: 15, without: [none, balance]}
  - {env: LunarLander-v3, episodes: 30, without: [none, blame]}
  - {env: Acrobot-v1, episodes: 10, without: [none, carry]}
