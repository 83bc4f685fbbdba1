"""The smallest useful trainer: hill climbing on a linear policy.

sweep run examples/own-trainer/hill-climb.yaml
"""

import json
import sys

import gymnasium as gym
import numpy as np


def main() -> None:
    job = json.load(sys.stdin)
    env = gym.make(job["env"])
    rng = np.random.default_rng(job["seed"])
    observation, _ = env.reset(seed=job["seed"])
    assert isinstance(env.action_space, gym.spaces.Discrete)
    actions = int(env.action_space.n)
    best, best_return = np.zeros((actions, len(observation))), -np.inf

    for _ in range(job["episodes"]):
        weights = best + job["args"]["noise"] * rng.standard_normal(best.shape)
        total, steps, terminated, truncated = 0.0, 0, False, False
        while not (terminated or truncated):
            action = np.argmax(weights @ observation)
            observation, reward, terminated, truncated, _ = env.step(action)
            total, steps = total + float(reward), steps + 1
        if total >= best_return:
            best, best_return = weights, total
        episode = {
            "return": total,
            "steps": steps,
            "terminated": terminated,
            "truncated": truncated,
        }
        print(json.dumps(episode | {"weight_norm": float(np.linalg.norm(best))}))
        observation, _ = env.reset()


if __name__ == "__main__":
    main()
