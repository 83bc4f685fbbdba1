"""An environment that uses stdin and stdout in every way that it can."""

import ctypes
import os
import sys
from typing import Any

import gymnasium as gym


def make_noise() -> None:
    print("from Python", flush=True)
    os.write(1, b"from a descriptor\n")
    libc = ctypes.CDLL(None)
    libc.puts(b"from C")
    libc.fflush(None)
    os.system("echo from a child")
    sys.stdin.read()


class Noisy(gym.Env[Any, Any]):
    def __init__(self, size: int) -> None:
        self.observation_space = gym.spaces.Discrete(size)
        self.action_space = gym.spaces.Discrete(2, start=-1)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        return 0, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        make_noise()
        return 1, 1 / action, False, False, {}


make_noise()
gym.register("Noisy-v0", "noisy:Noisy")
