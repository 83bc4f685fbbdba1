"""An environment whose import starts a thread, which a fork would lose."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import gymnasium as gym
from gymnasium.envs.classic_control.cartpole import CartPoleEnv

HELPER = ThreadPoolExecutor(1)
HELPER.submit(int).result()


class Helped(CartPoleEnv):
    def step(self, action: Any) -> Any:
        return HELPER.submit(super().step, action).result()


gym.register("Helped", "threaded:Helped")
