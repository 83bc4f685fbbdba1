"""Read an environment's action masks, from action_masks() or else from info["action_mask"]."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import Refusal
from .making import layers

METHOD, KEY = "action_masks", "action_mask"


def find_owner(env: Any) -> Any:
    """Give the outermost layer that has action_masks itself, or None."""
    return next((layer for layer in [*layers(env), env.unwrapped] if has_method(layer)), None)


def has_method(layer: Any) -> bool:
    """Unlike hasattr, this does not ask the layers beneath, as Gymnasium 0.29's wrappers would with a warning."""
    try:
        return hasattr(type(layer), METHOD) or object.__getattribute__(layer, METHOD) is not None
    except AttributeError:
        return False


def ask(owner: Any) -> Any:
    masks = getattr(owner, METHOD)
    return masks() if callable(masks) else masks


def encode(mask: Any, size: int) -> bytes:
    """Give a byte for each action, or for each choice of each part in turn."""
    if mask is None:
        return b""
    if isinstance(mask, (list, tuple)) and len(mask) > 0 and np.ndim(mask[0]) > 0:
        mask = np.concatenate([np.ravel(part) for part in mask])
    array = np.asarray(mask)
    if array.size != size or array.dtype.kind not in "biuf":
        raise Refusal(f"an action mask is {mask!r}; it needs {size} entries, one for each action or for each choice of each part, true where allowed")
    data: bytes = array.astype(bool).tobytes()
    return data
