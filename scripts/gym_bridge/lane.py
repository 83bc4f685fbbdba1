"""One environment, as a job sees it."""

from __future__ import annotations

import math
import sys
from typing import Any

from . import Message, generators, masks, records, spaces, stock
from .ending import Recorder
from .making import Maker
from .moments import Moments
from .spaces import single


class Lane:
    def __init__(self, maker: Maker, options: Message, max_steps: int | None) -> None:
        self.env, self.time_limit = maker.make(options, max_steps)
        self.unwrapped = self.env.unwrapped
        spec = self.env.spec or self.unwrapped.spec
        limit = max_steps or spec.max_episode_steps
        self.limit = None if limit is None else int(single(limit, "step limit"))
        self.threshold = math.inf if spec.reward_threshold is None else float(single(spec.reward_threshold, "reward threshold"))
        self.observations = spaces.Observations(self.env.observation_space)
        self.actions = spaces.Actions(self.env)
        self.masker = masks.find_owner(self.env) if self.actions.mask_size else None
        self.recorder, self.moments = Recorder(self.env), Moments(self.env)
        self.steps, self.total = 0, 0.0
        self.stock = stock.is_stock(self.env, maker)
        self.stepped = self.env  # the layer that is given the actions
        if self.stock:
            stock.lighten(self.env)

    def spec(self) -> Message:
        return {
            "version": 1,
            "observation_size": self.observations.size,
            **self.actions.spec,
            "max_steps": self.limit,
            "threshold": self.threshold if math.isfinite(self.threshold) else None,
            "number_bytes": self.observations.dtype.itemsize,
            "moments": self.moments.describe(),
            "layout": {
                "observations": spaces.describe(self.observations.space),
                "actions": spaces.describe(self.actions.space),
                "scaling": self.moments.describe_scaling(),
            },
        }

    def reset(self, seed: int | None) -> bytes:
        if seed is not None:
            generators.seed(seed)
            # With the episode's own seed, a space's samples would be the environment's own draws.
            generators.seed_space(self.unwrapped.action_space, seed + 1)
            generators.seed_space(self.unwrapped.observation_space, seed + 2)
        if self.time_limit is not None:
            self.time_limit._max_episode_steps = sys.maxsize
        self.moments.begin_episode()
        observation, info = self.env.reset(seed=seed)
        self.recorder.begin_episode()
        self.steps, self.total = 0, 0.0
        if self.stock:  # not earlier, as a wrapper refuses a step before the first reset
            self.stepped = self.unwrapped
        mask = self.mask(info)
        return records.pack(self.observations.encode(observation), 0.0, False, False, mask, b"", None)

    def step(self, action: Any) -> bytes:
        self.steps += 1
        last = self.steps == self.limit
        if last:
            self.arm_time_limit()
        observation, reward, terminated, truncated, info = self.stepped.step(action)
        if type(reward) is not float:
            reward = float(reward if isinstance(reward, (float, int)) else single(reward, "reward"))
        if type(terminated) is not bool:
            terminated = bool(single(terminated, "terminated flag"))
        if type(truncated) is not bool:
            truncated = bool(single(truncated, "truncated flag"))
        self.total += reward
        truncated = truncated or last
        mask = self.mask(info) if (info or self.masker is not None) and not terminated else b""
        if not (terminated or truncated or mask or self.moments.statistics):
            return records.PLAIN_HEAD.pack(reward) + self.observations.encode(observation)
        ending = self.recorder.ending(info, self.total) if terminated or truncated else None
        return records.pack(self.observations.encode(observation), reward, terminated, truncated, mask, self.moments.take_samples(), ending)

    def arm_time_limit(self) -> None:
        """Let the wrappers see that max_steps ends the episode, if they take one step for each of the agent's.

        Beneath a frame skip the TimeLimit counts frames, so it stays out of play.
        """
        if self.time_limit is not None and self.time_limit._elapsed_steps == self.steps - 1:
            self.time_limit._max_episode_steps = self.steps

    def mask(self, info: Any) -> bytes:
        if self.masker is not None:
            return masks.encode(masks.ask(self.masker), self.actions.mask_size)
        if self.actions.mask_size and isinstance(info, dict) and masks.KEY in info:
            return masks.encode(info[masks.KEY], self.actions.mask_size)
        return b""
