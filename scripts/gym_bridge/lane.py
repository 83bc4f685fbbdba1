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

# The observation, the reward, terminated, truncated, the mask, and at an episode's end its ending.
Outcome = tuple[Any, float, bool, bool, bytes, "Message | None"]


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
        self.stock_env = self.env if stock.is_stock(self.env, maker) else None
        self.stepped = self.env  # the layer that is given the actions
        if self.stock_env is not None:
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

    def reset(self, seed: int | None) -> Outcome:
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
        # Not earlier: a wrapper refuses a step before the first reset, and play_checkpoint.py may wrap env further.
        self.stepped = self.unwrapped if self.env is self.stock_env else self.env
        return observation, 0.0, False, False, self.mask(info), None

    def step(self, action: Any) -> Outcome:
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
        if terminated:
            return observation, reward, True, truncated or last, b"", self.recorder.ending(info, self.total)
        mask = self.mask(info) if info or self.masker is not None else b""
        if truncated or last:
            return observation, reward, False, True, mask, self.recorder.ending(info, self.total)
        return observation, reward, False, False, mask, None

    def record_reset(self, seed: int | None) -> bytes:
        observation, *_, mask, _ = self.reset(seed)
        return records.pack(self.observations.encode(observation), 0.0, False, False, mask, b"", None)

    def record_step(self, action: Any) -> bytes:
        observation, reward, terminated, truncated, mask, ending = self.step(action)
        if not (terminated or truncated or mask or self.moments.statistics):
            return records.PLAIN_HEAD.pack(reward) + self.observations.encode(observation)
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
