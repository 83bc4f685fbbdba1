"""Environments with the habits, good and bad, that a shared and forked process must allow for."""

import ctypes
import os
import random
import subprocess
import sys
import time
from typing import Any

import gymnasium as gym
import numpy as np

print("habits is imported")
with open("imports", "a") as imports:
    imports.write("x")

MADE: list[int] = []
TOTALS = {"steps": 0}


class Walk(gym.Env[Any, Any]):
    """Pays its action for ten steps, and has one habit besides."""

    observation_space, action_space = gym.spaces.Box(-9, 9, (1,)), gym.spaces.Discrete(3)

    def __init__(self, habit: str = "") -> None:
        self.habit, self.steps, self.age = habit, 0, 0
        if habit == "remembers":
            assert not MADE, "an earlier job shows"
            MADE.append(1)
        elif habit == "prints":
            ctypes.CDLL(None).puts(b"said in C")
        elif habit == "spawns":
            with open("spawned", "a") as pids:
                print(subprocess.Popen(["sleep", "100"], start_new_session=True).pid, file=pids)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.steps = 0
        if self.habit == "reads":
            with open("tasks.py") as file:
                file.read()
        return np.zeros(1, np.float32), {}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self.steps, self.age = self.steps + 1, self.age + 1
        reward = float(action)
        info: dict[str, Any] = {}
        late = self.age > 150  # beyond what the probe plays
        if self.habit == "draws" and late:
            reward += random.gauss(0, 1) + random.random() + np.random.normal() + self.action_space.sample()
        elif self.habit == "counts":
            TOTALS["steps"] += 1
            reward += TOTALS["steps"] > 300
        elif self.habit == "crashes" and late:
            ctypes.string_at(0)
        elif self.habit == "hangs" and late:
            time.sleep(100)
        elif self.habit == "exits" and late:
            sys.exit(3)
        elif self.habit == "forbids":
            info["action_mask"] = np.zeros(3, np.int8)
        elif self.habit == "dated":
            return np.zeros(1, np.float32), reward, False, info  # type: ignore[return-value]
        elif self.habit == "tells":
            info["slot"] = int(os.environ["SWEEP_SLOT"])
        return np.full(1, self.steps / 10, np.float32), reward, self.steps == 10, False, info


class Locked(Walk):
    """Forbids one action at each step, and says which through action_masks or info."""

    def __init__(self, method: bool) -> None:
        super().__init__()
        self.mask = np.ones(3, bool)
        if method:
            self.action_masks = lambda: self.mask

    def lock(self) -> dict[str, Any]:
        self.mask = np.arange(3) != self.np_random.integers(3)
        return {} if hasattr(self, "action_masks") else {"action_mask": self.mask.astype(np.int8)}

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        return super().reset(seed=seed)[0], self.lock()

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        assert self.mask[action], "a forbidden action was taken"
        return *super().step(action)[:4], self.lock()


class Skip(gym.Wrapper[Any, Any, Any, Any]):
    """Repeats each action four times, and pays 1 for each."""

    def step(self, action: Any) -> Any:
        for frames in range(1, 5):
            observation, _, terminated, truncated, info = self.env.step(action)
            if terminated or truncated:
                break
        return observation, frames, terminated, truncated, info


def clipped() -> gym.Env[Any, Any]:
    """The wrappers of CleanRL's continuous PPO."""
    env: Any = gym.wrappers.NormalizeObservation(gym.wrappers.ClipAction(gym.make("Pendulum-v1")))
    env = gym.wrappers.TransformObservation(env, lambda observation: np.clip(observation, -1, 1), env.observation_space)
    return gym.wrappers.NormalizeReward(env)


gym.register("Walk", "habits:Walk")
gym.register("Locked", "habits:Locked")
gym.register("Clipped", "habits:clipped")
