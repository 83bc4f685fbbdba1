"""The kernel agents in their default form, and with fit: lstd."""

from __future__ import annotations

import numpy as np

from .kernels import in_widths, kernel_model
from .saved import Saved, Step, Vector, best


class HeldChoices:
    """Keeps each decision for so many steps, or until the state has moved so far or the mask forbids it."""

    def __init__(self, saved: Saved) -> None:
        self.saved = saved
        self.preferences = kernel_model(saved, "actor", saved.actions or 3 * len(saved.low))
        self.steps, self.distance = saved.arrays.get("hold", (1, 0))
        self.made, self.origin, self.action = 0, np.empty(0), np.empty(0)

    def __call__(self, step: Step) -> Vector:
        if not self.holds(step):
            self.made, self.origin, self.action = step.elapsed, step.observation, self.decide(step)
        return self.action

    def holds(self, step: Step) -> bool:
        if step.elapsed == 0 or step.elapsed - self.made >= self.steps:
            return False
        if self.saved.actions and step.mask is not None and not step.mask[int(self.action[0])]:
            return False
        if "actor.weights" not in self.saved.arrays:
            return True
        return bool(np.linalg.norm(in_widths(self.saved, "actor", step.observation - self.origin)) <= self.distance)

    def decide(self, step: Step) -> Vector:
        scores, saved = self.preferences(step.observation), self.saved
        if saved.actions:
            return np.array([best(scores, step.mask, step.stream)], float)
        return np.minimum(saved.high, saved.low + (parabola_peaks(scores) + 1) / 2 * (saved.high - saved.low))


def parabola_peaks(scores: Vector) -> Vector:
    """Each dimension has three scores, at -1, 0 and 1. Find where the parabola through them is highest."""
    left, middle, right = scores.reshape(-1, 3).T
    slope, bend = (right - left) / 2, (right + left) / 2 - middle
    peaks = np.where((slope == 0) & (bend == 0), 0, np.copysign(1, slope))
    np.divide(slope, -2 * bend, out=peaks, where=abs(slope) < -2 * bend)
    return peaks
