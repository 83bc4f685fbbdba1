"""Leave out the work that Gymnasium's own environments do not need.

A stock environment is one of Gymnasium's, beneath only the wrappers that gymnasium.make always adds.
It does not need those, as a lane limits its episodes. Its source may have been edited, so it still
gets global generators of its own.
"""

from __future__ import annotations

import sys
from typing import Any

from gymnasium import spaces

from .making import Maker, layers

WRAPPERS = ("TimeLimit", "OrderEnforcing", "PassiveEnvChecker")


def is_stock(env: Any, maker: Maker) -> bool:
    if maker.wrappers or not maker.packages <= {"", "gymnasium"}:  # the user's code may have changed anything
        return False
    return type(env.unwrapped).__module__.startswith("gymnasium.") and all(type(layer).__name__ in WRAPPERS for layer in layers(env))


def lighten(env: Any) -> None:
    """Make a stock environment's steps cheaper, with the same results."""
    # MuJoCo reads the clock around each stage of a step, for timers that no stock environment looks at.
    if "mujoco" in sys.modules:
        sys.modules["mujoco"].set_mjcb_time(None)
    # Several check each action, which takes NumPy a sixth of CartPole's step. A lane gives them Python's own integers.
    if type(env.unwrapped.action_space) is spaces.Discrete:
        space: Any = env.unwrapped.action_space
        space.contains = range(space.start, space.start + space.n).__contains__
