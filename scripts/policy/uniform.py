"""The random agent."""

from __future__ import annotations

import numpy as np

from .saved import Decide, Saved, Step, Vector


def random_policy(saved: Saved) -> Decide:
    counts = saved.choices or [saved.actions]

    def choose(step: Step) -> Vector:
        action = []
        for allowed in saved.parts(np.ones(sum(counts), bool) if step.mask is None else step.mask):
            choice = step.stream.below(len(allowed))
            while not allowed[choice]:
                choice = step.stream.below(len(allowed))
            action.append(choice)
        return np.array(action, float)

    def push(step: Step) -> Vector:
        return saved.low + (saved.high - saved.low) * np.array([step.stream.fraction() for _ in saved.low])

    return choose if saved.actions or saved.choices else push
