"""kernel-q and kernel-hjb with fit: per_episode."""

from __future__ import annotations

import numpy as np

from .kernels import kernel_model
from .saved import Decide, Saved, Step, Vector, best


def per_episode_policy(saved: Saved) -> Decide:
    """Each episode has a model of Q, and the one that owns the nearest landmark answers."""
    names = [key.removesuffix(".weights") for key in saved.arrays if key.startswith("critic") and key.endswith(".weights")]
    models = [kernel_model(saved, name, 1) for name in names]
    landmarks = [saved.arrays[f"{name}.landmarks"] for name in names]
    owners = [model for model, own in zip(models, landmarks) for _ in own]
    points = np.vstack(landmarks) if names else np.empty(0)

    def value(pair: Vector) -> float:
        if not owners:
            return 0.0
        nearest = np.linalg.norm((points - pair) / saved.arrays["nearest.scale"], axis=1).argmin()
        return float(owners[nearest](pair)[0])

    def decide(step: Step) -> Vector:
        values = np.array([value(np.concatenate([step.observation, one_hot])) for one_hot in np.eye(saved.actions)])
        return np.array([best(values, step.mask, step.stream)], float)

    return decide
