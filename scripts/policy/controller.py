"""The controller's laws."""

from __future__ import annotations

import numpy as np

from .saved import Decide, Saved, Step, Vector


def controller_policy(saved: Saved) -> Decide:
    return lander_law(saved) if "lander_weights" in saved.arrays else linear_law(saved)


def lander_law(saved: Saved) -> Decide:
    w = saved.arrays["lander_weights"]

    def decide(step: Step) -> Vector:
        o = step.observation
        turn = (np.clip(o[0] * w[0] + o[2] * w[1], -w[2], w[2]) - o[4]) * w[4] - o[5] * w[5]
        lift = (w[3] * abs(o[0]) - o[1]) * w[6] - o[3] * w[7]
        if o[6] or o[7]:
            turn, lift = w[8], -o[3] * w[9]
        beyond = abs(turn) - w[11]
        if saved.actions:
            return np.array([2 if lift > max(abs(turn), w[10]) else 0 if beyond <= 0 else 1 if turn > 0 else 3], float)
        return np.clip([20 * (lift - w[10]), -np.sign(turn) * (0.5 + 20 * beyond) * (beyond > 0)], -1, 1)

    return decide


def linear_law(saved: Saved) -> Decide:
    weights, low, high = saved.arrays["linear_weights"], saved.low, saved.high

    def choose(step: Step) -> Vector:
        scores = np.concatenate([[0], weights @ step.observation])
        return np.array([np.where(True if step.mask is None else step.mask, scores, -np.inf).argmax()], float)

    def push(step: Step) -> Vector:
        action, bounded = weights @ step.observation, np.isfinite(high - low)
        action[bounded] = (low[bounded] + high[bounded]) / 2 + action[bounded] * (high - low)[bounded] / 2
        return np.clip(action, low, high)

    return choose if saved.actions else push
