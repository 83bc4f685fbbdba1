"""A policy that sweep trained. It needs only NumPy, and params.npz beside it.

    policy = Policy()
    observation, info = env.reset()
    policy.reset()
    observation, reward, terminated, truncated, info = env.step(policy(observation))

Pass the mask as a second argument if the environment has one. The class Policy is at the end.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from .controller import controller_policy
from .dyna import DynaPolicy
from .networks import dqn_policy, ppo_policy, sac_policy
from .per_episode import per_episode_policy
from .pooled import HeldChoices
from .saved import Decide, Saved, Step
from .shapes import to_action, to_mask, to_vector
from .stream import Stream
from .uniform import random_policy


def kernel_policy(saved: Saved) -> Decide:
    return per_episode_policy(saved) if saved.params.get("fit") == "per_episode" else HeldChoices(saved)


AGENTS: dict[str, Callable[[Saved], Decide]] = {
    "kernel-q": kernel_policy,
    "kernel-hjb": kernel_policy,
    "kernel-ac": kernel_policy,
    "kernel-pg": kernel_policy,
    "kernel-dyna": DynaPolicy,
    "controller": controller_policy,
    "ppo": ppo_policy,
    "dqn": dqn_policy,
    "sac": sac_policy,
    "random": random_policy,
}


class Policy:
    """Acts greedily, as the job did in its evaluations."""

    def __init__(self, checkpoint: Any = None, spec: dict[str, Any] | None = None) -> None:
        """Load a checkpoint, by default the params.npz beside this file. spec is for one that lacks its environment's."""
        with np.load(checkpoint or Path(__file__).with_name("params.npz")) as stored:
            self.saved = Saved(dict(stored), spec)
        agent = self.saved.params["agent"]
        if agent not in AGENTS:
            raise ValueError(f"there is no Python player for the agent {agent}; use sweep replay")
        self.decide = AGENTS[agent](self.saved)
        self.layout = self.saved.layout or {}
        self.statistics = [key.removesuffix(".mean") for key in self.saved.arrays if key.startswith("env.") and key.endswith(".mean")]
        self.scaling = self.layout.get("scaling") if self.statistics else None
        self.episodes, self.elapsed, self.stream = 0, 0, Stream(self.saved.seed, 0)

    def reset(self, episode: int | None = None) -> None:
        """Start an episode. Ties break as in that episode of an evaluation, by default the next."""
        episode = self.episodes if episode is None else episode
        self.episodes, self.elapsed, self.stream = episode + 1, 0, Stream(self.saved.seed, episode)

    def __call__(self, observation: Any, mask: Any = None) -> Any:
        """Give the action for one observation, ready for env.step."""
        vector = to_vector(self.layout.get("observations", {}), self.normalise(observation))
        if vector.size != self.saved.observation_size:
            raise ValueError(f"the observation has {vector.size} numbers, and the policy learned from {self.saved.observation_size}")
        step = Step(vector, to_mask(self.saved, mask), self.elapsed, self.stream)
        self.elapsed += 1
        return to_action(self.saved, self.decide(step), step.mask)

    def normalise(self, observation: Any) -> Any:
        """Do the work of the job's NormalizeObservation, which the environment should then be without."""
        if self.scaling is None:
            return observation
        if not self.scaling:
            raise ValueError("the job's wrappers changed the observations after normalising them; keep them all, and call policy.freeze(env)")
        mean, variance = (self.saved.arrays[f"env.{self.scaling['name']}.{part}"] for part in ("mean", "variance"))
        return (np.reshape(observation, (-1, mean.size)) - mean) / np.sqrt(variance + self.scaling["epsilon"])

    def freeze(self, env: Any) -> None:
        """Give the job's statistics to an environment that has the job's normalising wrappers, and leave the normalising to it."""
        if not self.statistics:
            return
        found: list[Any] = []
        while env is not env.unwrapped:
            found[:0] = [value for value in vars(env).values() if type(value).__name__ == "RunningMeanStd"]
            env = env.env
        if len(found) != len(self.statistics):
            raise ValueError(f"the job's wrappers kept {len(self.statistics)} sets of statistics, and this environment's keep {len(found)}")
        for running, name in zip(found, self.statistics):
            running.mean, running.var = (self.saved.arrays[f"{name}.{part}"].reshape(np.shape(running.mean)) for part in ("mean", "variance"))
            running.update = lambda _: None
        self.scaling = None
