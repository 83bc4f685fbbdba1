"""Leave out the work that Gymnasium's own environments do not need.

A stock environment is one of Gymnasium's, beneath only the wrappers that gymnasium.make always adds.
It draws from no global generator, and a lane does the work of those wrappers anyway.
"""

from __future__ import annotations

import sys
from typing import Any

from .making import Maker, layers

WRAPPERS = ("TimeLimit", "OrderEnforcing", "PassiveEnvChecker")


def is_stock(env: Any, maker: Maker) -> bool:
    if maker.wrappers or not maker.packages <= {"", "gymnasium"}:  # the user's code may have changed anything
        return False
    return type(env.unwrapped).__module__.startswith("gymnasium.") and all(type(layer).__name__ in WRAPPERS for layer in layers(env))


def stop_mujocos_profiler() -> None:
    """MuJoCo reads the clock around each stage of a step, for timers that no stock environment looks at."""
    if "mujoco" in sys.modules:
        sys.modules["mujoco"].set_mjcb_time(None)
