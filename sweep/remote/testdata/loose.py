"""Environments that take the liberties which Gymnasium only warns of."""

import random
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces


class Loose(gym.Env[Any, Any]):
    """Pays the sum of its action."""

    def __init__(self, dtype: str, shape: str, low: int, high: int) -> None:
        sizes = [int(size) for size in shape.split("x") if size]
        bounds = np.full(sizes, low, dtype), np.full(sizes, high, dtype)
        self.action_space = spaces.Box(*bounds, dtype=np.dtype(dtype).type)
        cell = spaces.Tuple([spaces.Discrete(2), spaces.MultiDiscrete([2, 2])])
        self.observation_space = spaces.Dict(cell=cell, height=spaces.Box(0, 1, ()))

    def observe(self) -> Any:
        return {"cell": (np.array([1.0]), [[0.0, 1.0]]), "height": np.float16(0.5)}

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        return self.observe(), {}

    def step(self, action: Any) -> Any:
        assert self.action_space.contains(np.asarray(action))
        return self.observe(), np.array([[action.sum()]], np.longdouble), np.array([False]), [0], {}


class Careless(gym.Env[Any, Any]):
    """Draws from everything but its own generator."""

    def __init__(self) -> None:
        self.action_space = spaces.Discrete(1000)
        self.observation_space = spaces.Box(0, 1, (1,))
        self.layout = np.random.rand() + random.random() + hash("layout") % 1000

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        return self.observation_space.sample(), {}

    def step(self, action: Any) -> Any:
        reward = self.layout + np.random.rand() + random.random() + self.action_space.sample()
        return self.observation_space.sample(), reward, False, False, {}


THRESHOLDS: list[Any] = [np.float32(1.5), np.array([1.5]), np.inf]
for version, threshold in enumerate(THRESHOLDS):
    gym.register(f"Loose{version}", "loose:Loose", reward_threshold=threshold)
gym.register("Careless", "loose:Careless")
