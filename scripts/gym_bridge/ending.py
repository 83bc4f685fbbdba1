"""What there is to say of an episode that is over: the numbers in info, and its raw return."""

from __future__ import annotations

import math
from typing import Any

import gymnasium
import numpy as np

from . import Message
from .making import layers
from .spaces import single

# What RecordEpisodeStatistics adds to info: the return, the length and the time.
RECORDERS_OWN = ("episode.r", "episode.l", "episode.t")


class RawSum(gymnasium.Wrapper):  # type: ignore[type-arg]
    """Sums the rewards beneath NormalizeReward, whose own mean nothing."""

    episode_returns = 0.0

    def reset(self, **arguments: Any) -> Any:
        self.episode_returns = 0.0
        return self.env.reset(**arguments)

    def step(self, action: Any) -> Any:
        outcome = self.env.step(action)
        self.episode_returns += float(single(outcome[1], "reward"))
        return outcome


class Recorder:
    """Follows the innermost RecordEpisodeStatistics, or else the rewards beneath NormalizeReward."""

    def __init__(self, env: Any) -> None:
        wrappers = gymnasium.wrappers
        found = [layer for layer in layers(env) if isinstance(layer, (wrappers.NormalizeReward, wrappers.RecordEpisodeStatistics))]
        self.layer: Any = found[-1] if found else None
        if isinstance(self.layer, wrappers.NormalizeReward):
            self.layer.env = RawSum(self.layer.env)
            self.layer = self.layer.env
        self.before = 0.0  # the return of earlier lives, where a reset does not reach the layer

    def begin_episode(self) -> None:
        self.before = self.recorded()

    def recorded(self) -> float:
        return 0.0 if self.layer is None else float(single(self.layer.episode_returns, "recorded return"))

    def ending(self, info: Any, total: float) -> Message:
        """Give what is not empty of "info" and "raw_return", for an episode whose agent got that total."""
        if not info and self.layer is None:
            return {}
        numbers = find_numbers("", info)
        said = {key: numbers.pop(key) for key in list(numbers) if key in RECORDERS_OWN}
        ending: Message = {"info": numbers} if numbers else {}
        if self.layer is None:
            raw = said.get("episode.r")
        elif isinstance(self.layer, RawSum):
            raw = self.recorded() - self.before
        else:  # which has said nothing if a limit around it ended the episode
            raw = said.get(getattr(self.layer, "_stats_key", "episode") + ".r", self.recorded()) - self.before
        # The same rewards may have been summed in single precision.
        if raw is not None and math.isfinite(raw) and not math.isclose(raw, total, rel_tol=1e-4, abs_tol=1e-4):
            ending["raw_return"] = raw
        return ending


def find_numbers(name: str, value: Any) -> dict[str, float]:
    """Find the finite numbers and switches, with nested names dotted."""
    if isinstance(value, dict):
        found = (find_numbers(f"{name}.{key}" if name else str(key), inner) for key, inner in value.items())
        return {key: number for numbers in found for key, number in numbers.items()}
    if isinstance(value, float):  # the usual case, which NumPy would take ten times as long over
        return {name: float(value)} if math.isfinite(value) else {}
    if not isinstance(value, (int, np.generic, np.ndarray)):
        return {}
    array = np.asarray(value)
    return {name: float(array.item())} if array.size == 1 and array.dtype.kind in "biuf" and np.isfinite(array).all() else {}
