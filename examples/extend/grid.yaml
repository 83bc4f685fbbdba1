name: corridor
seeds: 3
params:
  env: Corridor
  agent: [tabular-q, random]
  episodes: 100
  epsilon: [0, 0.2]
