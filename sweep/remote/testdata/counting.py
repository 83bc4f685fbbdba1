"""An environment that observes how many steps it has taken, and does something else at the third."""

from typing import Any

import gymnasium as gym
import numpy as np


class Counting(gym.Env[Any, Any]):
    def __init__(self, third: str) -> None:
        self.third, self.steps = third, 0
        self.observation_space = gym.spaces.Box(-99, 99, (2,))
        self.action_space = gym.spaces.Discrete(2)

    def observe(self) -> Any:
        return np.array([self.steps, 7], np.float32)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.steps = 0
        return self.observe(), {}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self.steps += 1
        event = self.third if self.steps == 3 else ""
        if event == "raises":
            raise ValueError("at the third")
        info = {"action_mask": [True, False]} if event == "masks" else {}
        return self.observe(), np.nan if event == "diverges" else np.random.random(), event == "ends", False, info


gym.register("Counting-v0", "counting:Counting")
