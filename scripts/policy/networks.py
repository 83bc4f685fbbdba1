"""PPO, DQN and SAC."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .saved import Decide, Saved, Step, Vector, best

ACTIVATIONS: dict[str, Callable[[Vector], Vector]] = {"tanh": np.tanh, "relu": lambda x: np.maximum(x, 0), "none": lambda x: x}


def network(saved: Saved, name: str) -> Callable[[Vector], Vector]:
    arrays = saved.arrays
    layers = sum(key.startswith(f"{name}.") and key.endswith(".bias") for key in arrays)

    def forward(observation: Vector) -> Vector:
        x = observation.astype(np.float32).astype(float)
        if "observations.mean" in arrays:
            x = np.clip((x - arrays["observations.mean"]) / np.sqrt(arrays["observations.variance"] + 1e-8), -10, 10)
        for i in range(layers):
            activation = saved.params["output_activation" if i == layers - 1 else "activation"]
            x = ACTIVATIONS[activation](x @ arrays[f"{name}.{i}.weight"] + arrays[f"{name}.{i}.bias"])
        return x.astype(np.float32).astype(float)

    return forward


def greedy_choices(saved: Saved, scores: Callable[[Vector], Vector]) -> Decide:
    def decide(step: Step) -> Vector:
        parts = saved.parts(scores(step.observation))
        masks = [None] * len(parts) if step.mask is None else saved.parts(step.mask)
        return np.array([best(part, mask, step.stream) for part, mask in zip(parts, masks)], float)

    return decide


def dqn_policy(saved: Saved) -> Decide:
    return greedy_choices(saved, network(saved, "q"))


def ppo_policy(saved: Saved) -> Decide:
    outputs = network(saved, "policy")
    if saved.actions or saved.choices:
        return greedy_choices(saved, outputs)
    return lambda step: np.clip(outputs(step.observation), saved.low, saved.high)


def sac_policy(saved: Saved) -> Decide:
    """The first half of the outputs are means, which tanh takes to the bounds."""
    outputs, low, high = network(saved, "policy"), saved.low, saved.high
    return lambda step: low + (np.tanh(outputs(step.observation)[: len(low)]) + 1) / 2 * (high - low)
