"""Put the running statistics of normalising wrappers under the job's control.

A wrapper such as NormalizeObservation keeps a RunningMeanStd. Here its update also notes each row,
for sweep to pool over the job's lanes, and sweep sends the totals back. The wrappers stay where
they are, so those around them see what they always did.
"""

from __future__ import annotations

import copy
from typing import Any

import gymnasium
import numpy as np

from . import Message, stock
from .making import layers

NAMES = {"obs_rms": "observations", "return_rms": "returns"}
# What the versions of NormalizeReward call their discounted sum, which outlives an episode.
SUMS = ("discounted_reward", "returns")


class Statistic:
    def __init__(self, name: str, layer: Any, running: Any) -> None:
        self.name, self.layer, self.running = name, layer, running
        self.shape, self.size = np.shape(running.mean), int(np.size(running.mean))
        self.frozen = False
        self.rows: list[Any] = []
        self.set(running.count, running.mean, running.var)
        running.update = self.update

    def set(self, count: float, mean: Any, variance: Any) -> None:
        self.running.count = float(count)
        self.running.mean = np.array(mean, float).reshape(self.shape)
        self.running.var = np.array(variance, float).reshape(self.shape)

    def update(self, batch: Any) -> None:
        """Welford's method, as in physics.Moments."""
        if self.frozen:
            return
        running = self.running
        for row in np.array(batch, float).reshape(-1, *self.shape):
            self.rows.append(row)
            running.count += 1
            share, gap = 1 / running.count, row - running.mean
            running.mean = running.mean + share * gap
            running.var = (1 - share) * (running.var + share * gap * gap)


class Moments:
    """All the statistics of one lane, the innermost first."""

    def __init__(self, env: Any) -> None:
        self.env = env
        self.statistics: list[Statistic] = []
        self.sums: list[tuple[Any, str, Any]] = []
        for layer in reversed(layers(env)):
            if type(layer).__name__ in stock.WRAPPERS:  # which hold no statistics, and a look at an object's variables slows it for good
                continue
            for attribute, value in vars(layer).items():
                if type(value).__name__ == "RunningMeanStd" and all(hasattr(value, part) for part in ("mean", "var", "count", "update")):
                    self.add(NAMES.get(attribute, attribute), layer, value)
            if "return_rms" in vars(layer):
                self.sums += [(layer, name, copy.copy(vars(layer)[name])) for name in SUMS if name in vars(layer)]

    def add(self, name: str, layer: Any, running: Any) -> None:
        if any(known.running is running for known in self.statistics):
            return
        if any(known.name == name for known in self.statistics):
            name += str(len(self.statistics))
        self.statistics.append(Statistic(name, layer, running))

    def describe(self) -> list[Message]:
        return [
            {"Name": s.name, "Count": s.running.count, "Mean": s.running.mean.ravel().tolist(), "Variance": s.running.var.ravel().tolist()}
            for s in self.statistics
        ]

    def set(self, numbers: Any, frozen: bool) -> None:
        """Take each statistic's count, means and variances, in a row."""
        for s in self.statistics:
            s.set(numbers[0], numbers[1 : 1 + s.size], numbers[1 + s.size : 1 + 2 * s.size])
            s.frozen, numbers = frozen, numbers[1 + 2 * s.size :]

    def begin_episode(self) -> None:
        for s in self.statistics:
            s.rows.clear()
        for layer, name, first in self.sums:
            setattr(layer, name, copy.copy(first))

    def take_samples(self) -> bytes:
        """Give, for each statistic, how many numbers it has seen since the last call, and those."""
        parts = []
        for s in self.statistics:
            parts += [np.float64(len(s.rows) * s.size).tobytes(), *(row.tobytes() for row in s.rows)]
            s.rows.clear()
        return b"".join(parts)

    def describe_scaling(self) -> Message | None:
        """Say what a policy outside sweep needs to see observations as the job did.

        It can scale them itself if one NormalizeObservation is the last to change their values.
        """
        scalers = [s for s in self.statistics if not s.name.startswith("returns")]
        if not scalers:
            return None
        outer = layers(self.env)
        first = scalers[0]
        direct = len(scalers) == 1 and type(first.layer) is gymnasium.wrappers.NormalizeObservation
        if direct and all(keeps_values(layer) for layer in outer[: outer.index(first.layer)]):
            return {"name": first.name, "epsilon": float(first.layer.epsilon)}
        return {}


def keeps_values(layer: Any) -> bool:
    kind = type(layer).__name__
    if kind == "FlattenObservation" or kind == "FrameStackObservation" and layer.padding_type == "reset":
        return True
    return layer.observation_space is layer.env.observation_space and not isinstance(layer, gymnasium.ObservationWrapper)
