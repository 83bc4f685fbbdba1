"""Turn observations into vectors, and vectors into actions."""

from __future__ import annotations

import math
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from . import Message, Refusal
from .making import layers

MOST_NUMBERS = 1 << 14


def single(value: Any, what: str) -> Any:
    """Take the one number out of a scalar, list or array of any shape."""
    array = np.asarray(value)
    if array.size != 1:
        raise Refusal(f"the {what} is {value!r}; wrap the environment so that it is one value")
    return array.item()


class Observations:
    def __init__(self, space: Any) -> None:
        try:
            self.size = int(spaces.flatdim(space))
        except (NotImplementedError, ValueError) as error:
            raise Refusal(f"the observations are {space}; wrap the environment so that they are a vector") from error
        if not 1 <= self.size <= MOST_NUMBERS:
            raise Refusal(f"the observations are {space}, which is {self.size} numbers; wrap the environment so that they are 1 to {MOST_NUMBERS}")
        self.space = space
        # The type in which they are sent. A Box of floats goes as it is, which is the usual case.
        self.dtype = np.dtype(np.float32 if isinstance(space, spaces.Box) and space.dtype == np.float32 else np.float64)
        self.plain = isinstance(space, spaces.Box) and space.dtype == self.dtype
        self.length = self.size * self.dtype.itemsize

    def encode(self, observation: Any) -> bytes:
        if not self.plain:
            observation = spaces.flatten(self.space, conform(self.space, observation))
        data: bytes = np.asarray(observation, self.dtype).tobytes()
        if len(data) != self.length:
            raise Refusal(f"an observation has {len(data) // self.dtype.itemsize} numbers, and the space {self.space} has {self.size}")
        return data


def conform(space: Any, value: Any) -> Any:
    """Give discrete parts the type and shape that flattening needs. Gymnasium only warns of others."""
    if isinstance(space, spaces.Discrete):
        return int(single(value, "discrete observation"))
    if isinstance(space, spaces.MultiDiscrete):
        return np.reshape(value, space.shape).astype(int)
    if isinstance(space, spaces.Tuple):
        return tuple(conform(part, item) for part, item in zip(space.spaces, value))
    if isinstance(space, spaces.Dict):
        return {key: conform(part, value[key]) for key, part in space.spaces.items()}
    return value


def describe(space: Any) -> Message:
    """Say how a space maps to a vector, for a policy that has no Gymnasium to ask."""
    if isinstance(space, spaces.Discrete):
        return {"sizes": [int(space.n)], "start": [int(space.start)]}
    if isinstance(space, spaces.MultiDiscrete):
        start = np.broadcast_to(getattr(space, "start", 0), space.shape)
        return {"sizes": space.nvec.ravel().tolist(), "start": start.ravel().tolist(), "shape": space.shape, "dtype": str(space.dtype)}
    if isinstance(space, spaces.Tuple):
        return {"parts": [[index, describe(part)] for index, part in enumerate(space.spaces)]}
    if isinstance(space, spaces.Dict):
        return {"parts": [[key if isinstance(key, (str, int)) else str(key), describe(part)] for key, part in space.spaces.items()]}
    if isinstance(space, (spaces.Box, spaces.MultiBinary)):
        return {"shape": [int(length) for length in space.shape], "dtype": str(space.dtype)}
    return {}


class Actions:
    def __init__(self, env: Any) -> None:
        self.space = space = bounded_space(env)
        self.spec: Message
        if isinstance(space, spaces.Discrete):
            self.spec, self.size, self.mask_size = {"actions": int(space.n)}, 1, int(space.n)
        elif isinstance(space, (spaces.MultiDiscrete, spaces.MultiBinary)):
            choices = space.nvec.ravel().tolist() if isinstance(space, spaces.MultiDiscrete) else [2] * math.prod(space.shape)
            self.spec, self.size, self.mask_size = {"choices": choices}, len(choices), sum(choices)
        elif isinstance(space, spaces.Box) and space.is_bounded():
            self.low, self.high = space.low.astype(float).ravel(), space.high.astype(float).ravel()
            self.spec, self.size, self.mask_size = {"low": self.low.tolist(), "high": self.high.tolist()}, self.low.size, 0
        else:
            raise Refusal(f"the actions are {space}; wrap the environment so that they are Discrete, MultiDiscrete, MultiBinary or a bounded Box")
        self.start: Any = int(space.start) if "actions" in self.spec else getattr(space, "start", 0)

    def decode(self, data: Any) -> Any:
        """Give a sequence of actions, from their numbers in a row."""
        if "actions" in self.spec:
            return [int(number) + self.start for number in data]
        space: Any = self.space
        rows = np.asarray(data, float).reshape(-1, self.size)
        if "choices" in self.spec:
            return (rows.reshape(-1, *space.shape) + self.start).astype(space.dtype)
        # Clipped before the cast, which would wrap a whole number around.
        rows = np.minimum(np.maximum(rows, self.low), self.high).reshape(-1, *space.shape)
        return (rows if space.dtype.kind == "f" else rows.round()).astype(space.dtype)


def bounded_space(env: Any) -> Any:
    """Give the action space. ClipAction declares no bounds, so take those that it clips to."""
    space = env.action_space
    if isinstance(space, spaces.Box) and not space.is_bounded():
        for layer in layers(env):
            if isinstance(layer, gymnasium.wrappers.ClipAction):
                return bounded_space(layer.env)
            if layer.action_space != layer.env.action_space:
                break
    return space
