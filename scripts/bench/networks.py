"""Three small works on Pendulum-v1, against PPO in JAX and Stable-Baselines3."""

import statistics
from collections.abc import Callable, Iterator
from typing import Any

from rig import SEED, Rate, Rig, peer
from rows import Row, race

PENDULUM = "Pendulum-v1"
PPO = {"rollout_steps": 1024, "gamma": 0.9, "gae_lambda": 0.95, "lr": 1e-3}
WORKS: dict[str, dict[str, Any]] = {
    "A": {**PPO, "total_steps": 303_104, "envs": 4, "batch_size": 256, "epochs": 2, "activation": "relu"},
    "B": {**PPO, "total_steps": 294_912, "envs": 16, "batch_size": 64, "epochs": 4, "activation": "tanh"},
    "C": {"total_steps": 10_000, "learning_starts": 100, "batch_size": 100, "activation": "relu"},
}


def scaled(rig: Rig, work: str) -> dict[str, Any]:
    return WORKS[work] | {"total_steps": rig.scaled(WORKS[work]["total_steps"])}


def seconds(rig: Rig, work: str, **changes: Any) -> float:
    agent = {"agent": "sac"} if work == "C" else {"agent": "ppo", "entropy_weight": 0, "max_grad_norm": 0}
    return rig.run(rig.grid(1, env=PENDULUM, hidden="64x64", **agent, **scaled(rig, work) | changes))[1].cpu


def medians(turns: int, *sides: Callable[[], float]) -> list[float]:
    """The sides take turns, so that a busy spell falls on all of them."""
    rounds = [[side() for side in sides] for _ in range(turns)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def against_jax(rig: Rig, work: str) -> Row:
    settings = scaled(rig, work)
    rollout = settings["envs"] * settings["rollout_steps"]
    steps = settings["total_steps"] = max(1, settings["total_steps"] // rollout) * rollout
    ours, theirs = medians(3, lambda: seconds(rig, work, total_steps=steps), lambda: peer("jax_ppo", seed=SEED, **settings).seconds)
    return race(f"Work {work}", Rate(steps, ours), "JAX", Rate(steps, theirs), 1)


def jax(rig: Rig) -> Iterator[Row]:
    for work in "AB":
        yield against_jax(rig, work)


def sac(rig: Rig) -> Iterator[Row]:
    """A fifth of the work, since the peer takes minutes over all of it. --size 5 does all."""
    steps = rig.scaled(2000)
    ours = Rate(steps, seconds(rig, "C", total_steps=steps))
    yield race("Work C", ours, "Stable-Baselines3", peer("sac", steps=steps, seed=SEED), 1)


BENCHMARKS: dict[str, Callable[[Rig], Iterator[Row]]] = {"jax": jax, "sac": sac}
