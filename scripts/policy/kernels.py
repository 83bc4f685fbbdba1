"""Kernel models, as all kernel agents save them."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np

from .saved import Saved, Vector

KERNELS: list[Callable[[Vector], Vector]] = [
    lambda d: np.exp(-d),
    lambda d: (1 + np.sqrt(3) * d) * np.exp(-np.sqrt(3) * d),
    lambda d: np.exp(-d * d / 2),
]


def in_widths(saved: Saved, name: str, gaps: Vector) -> Vector:
    """Give differences between inputs in a kernel model's widths."""
    if f"{name}.projection" in saved.arrays:
        return gaps @ saved.arrays[f"{name}.projection"].T
    return gaps / saved.arrays[f"{name}.scale"]


def kernel_model(saved: Saved, name: str, outputs: int) -> Callable[[Vector], Vector]:
    """Give the model of that name, or zeros if the agent had yet to fit it."""
    arrays = saved.arrays
    if f"{name}.weights" not in arrays:
        return lambda _: np.zeros(outputs)
    centre, weights = arrays[f"{name}.centre"], arrays[f"{name}.weights"]
    landmarks = in_widths(saved, name, arrays[f"{name}.landmarks"] - centre)
    kernel, order = KERNELS[int(arrays[f"{name}.kernel"][0])], int(arrays[f"{name}.order"][0])

    def predict(x: Vector) -> Vector:
        z = in_widths(saved, name, x - centre)
        terms = [np.prod(factors) for degree in range(order + 1) for factors in combinations_with_replacement(z, degree)]
        return np.concatenate([terms, kernel(np.linalg.norm(landmarks - z, axis=1))]) @ weights

    return predict
