"""What a checkpoint holds, and what a policy is asked."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .stream import Stream

Vector = Any  # a NumPy array of float64


class Saved:
    """A checkpoint's arrays, its job's parameters, and the spec of its environment."""

    def __init__(self, arrays: dict[str, Any], spec: dict[str, Any] | None = None) -> None:
        self.arrays = arrays
        self.params = json.loads(str(arrays["params"]))
        self.seed = int(json.loads(str(arrays["job"]))["seed"])
        spec = spec or json.loads(str(arrays["env.spec"]))
        self.observation_size: int = spec["observation_size"]
        self.actions: int = spec.get("actions") or 0  # how many, if they are discrete
        self.choices: list[int] = spec.get("choices") or []  # for each part, if an action has several
        # The bounds of continuous actions. An action of several choices spans those.
        self.low = np.array([0] * len(self.choices) or spec.get("low") or [], float)
        self.high = np.array([count - 1 for count in self.choices] or spec.get("high") or [], float)
        self.layout: dict[str, Any] | None = spec.get("layout")

    def parts(self, entries: Any) -> list[Any]:
        """Split what has an entry for each choice, like a mask, into a piece for each part of the action."""
        return list(np.split(entries, np.cumsum(self.choices)[:-1])) if self.choices else [entries]


@dataclass
class Step:
    observation: Vector
    mask: Any  # a boolean array of the allowed actions, or None if all are
    elapsed: int  # steps of the episode before this one
    stream: Stream


# Gives an action as a vector. A discrete one is a vector of one whole number.
Decide = Callable[[Step], Vector]


def best(scores: Vector, mask: Any, stream: Stream) -> int:
    """Pick the allowed action with the highest score. Ties break at random, as in the job."""
    if mask is not None:
        scores = np.where(mask, scores, -np.inf)
    chosen, ties = 0, 1
    for action in range(1, len(scores)):
        if scores[action] > scores[chosen]:
            chosen, ties = action, 1
        elif scores[action] == scores[chosen]:
            ties += 1
            if stream.below(ties) == 0:
                chosen = action
    return chosen
