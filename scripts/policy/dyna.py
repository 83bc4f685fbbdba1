"""The agent kernel-dyna."""

from __future__ import annotations

import numpy as np

from .saved import Saved, Step, Vector


class DynaPolicy:
    """Keeps each decision for so many steps, or until the mask forbids it."""

    def __init__(self, saved: Saved) -> None:
        self.saved = saved
        self.steps = saved.arrays["action_repeat"][0]
        self.parts = {name: array.astype(float) for name, array in saved.arrays.items() if name.startswith("policy.")}
        self.made, self.action = 0, np.empty(0)

    def __call__(self, step: Step) -> Vector:
        if not self.holds(step):
            self.made, self.action = step.elapsed, self.decide(step)
        return self.action

    def holds(self, step: Step) -> bool:
        if step.elapsed == 0 or step.elapsed - self.made >= self.steps:
            return False
        return step.mask is None or bool(step.mask[int(self.action[0])])

    def decide(self, step: Step) -> Vector:
        outputs, saved = self.outputs(step.observation), self.saved
        if not saved.actions:
            return np.minimum(saved.high, saved.low + (np.clip(outputs, -1, 1) + 1) / 2 * (saved.high - saved.low))
        if step.mask is not None:
            outputs = np.where(step.mask, outputs, -np.inf)
        return np.array([np.argmax(outputs)], float)

    def outputs(self, observation: Vector) -> Vector:
        if not self.parts:  # saved before the first round
            return np.zeros(self.saved.actions or len(self.saved.low))
        low, high, slope, offset = self.parts["policy.inputs"].T
        x = np.clip(observation, low, high) * slope + offset
        gaps = self.parts["policy.projection"] @ x - self.parts["policy.landmarks"]
        kernels = 1 / (1 + (gaps**2).sum(axis=1))
        return self.parts["policy.weights"] @ np.concatenate([kernels, [1], x])
