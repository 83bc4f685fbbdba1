"""From the environment's own observations to vectors, and from vectors to its own actions."""

from __future__ import annotations

from typing import Any

import numpy as np

from .saved import Saved, Vector


def to_vector(space: dict[str, Any], observation: Any) -> Vector:
    """Do as gymnasium.spaces.flatten does."""
    if "parts" in space:
        return np.concatenate([to_vector(part, observation[key]) for key, part in space["parts"]])
    if "sizes" in space:
        chosen = np.ravel(observation) - space["start"]
        return np.concatenate([np.arange(size) == choice for size, choice in zip(space["sizes"], chosen)]).astype(float)
    return np.asarray(observation, space.get("dtype", float)).astype(float).ravel()


def to_mask(saved: Saved, mask: Any) -> Any:
    """Give one boolean array, or None if the mask forbids nothing."""
    size = sum(saved.choices) or saved.actions
    if mask is None or size == 0:
        return None
    allowed = np.concatenate([np.ravel(part) for part in mask]).astype(bool)
    if allowed.size != size:
        raise ValueError(f"the mask has {allowed.size} entries, and the actions need {size}")
    if not all(part.any() for part in saved.parts(allowed)):
        raise ValueError("the mask allows nothing")
    return None if allowed.all() else allowed


def nearest_choices(saved: Saved, action: Vector, mask: Any) -> Vector:
    """Bring each part of an action to the nearest choice that is allowed."""
    counts = saved.choices or [saved.actions]
    chosen = np.clip(np.floor(action + 0.5), 0, np.array(counts) - 1).astype(int)
    for part, allowed in enumerate([] if mask is None else saved.parts(mask)):
        if not allowed[chosen[part]]:
            chosen[part] = np.where(allowed, abs(np.arange(len(allowed)) - action[part]), np.inf).argmin()
    return chosen


def to_action(saved: Saved, action: Vector, mask: Any) -> Any:
    """Give the action in the type and shape of the environment's space."""
    space = {"dtype": "float32"} if saved.layout is None else saved.layout.get("actions", {})
    if saved.actions:
        return int(nearest_choices(saved, action, mask)[0] + space.get("start", [0])[0])
    if saved.choices:
        action = nearest_choices(saved, action, mask) + space.get("start", 0)
    else:
        action = np.clip(action, saved.low, saved.high)
    dtype = np.dtype(space.get("dtype", action.dtype))
    return (action if dtype.kind == "f" else action.round()).astype(dtype).reshape(space.get("shape", -1))
