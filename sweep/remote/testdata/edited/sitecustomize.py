"""Stands for an installation of Gymnasium whose CartPole has been edited to draw from the global generators."""

import random
from typing import Any

import numpy as np
from gymnasium.envs.classic_control.cartpole import CartPoleEnv

quiet_step = CartPoleEnv.step


def noisy_step(self: CartPoleEnv, action: Any) -> Any:
    observation, _, *rest = quiet_step(self, action)  # type: ignore[no-untyped-call]
    return observation, random.random() + np.random.random(), *rest


CartPoleEnv.step = noisy_step  # type: ignore[method-assign]
