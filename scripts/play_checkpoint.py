#!/usr/bin/env python3
"""Play a checkpoint of any built-in agent greedily in real Gymnasium.

    python play_checkpoint.py runs/lander/checkpoints/JOB/params.npz --episodes 10

Prints each episode's seed and return as CSV, and their mean on stderr. Needs
gym_bridge.py beside it, NumPy and Gymnasium (with Box2D for the lander, MuJoCo
for the pendulum).
"""

import argparse
import io
import json
import runpy
import sys
import zipfile
from collections.abc import Callable
from itertools import combinations_with_replacement
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Arrays = dict[str, Vector]
Params = dict[str, Any]
# Maps an observation to a score for each discrete action, or to a continuous action.
Policy = Callable[[Vector], Vector]

# Jobs see Gymnasium through the bridge, so it seeds, flattens and rounds here too.
Bridge = runpy.run_path(str(Path(__file__).with_name("gym_bridge.py")))["Bridge"]
# As in sweep's own evaluations, where neither the job nor the environment has a limit.
UNLIMITED_STEPS = 30_000

KERNELS: list[Policy] = [
    lambda d: np.exp(-d),
    lambda d: (1 + np.sqrt(3) * d) * np.exp(-np.sqrt(3) * d),
    lambda d: np.exp(-d * d / 2),
]
ACTIVATIONS: dict[str, Policy] = {"tanh": np.tanh, "relu": lambda x: np.maximum(x, 0), "none": lambda x: x}


def scaled(arrays: Arrays, name: str, gaps: Vector) -> Vector:
    """Differences between inputs, in a kernel model's widths."""
    if f"{name}.projection" in arrays:
        return np.asarray(gaps @ arrays[f"{name}.projection"].T)
    return np.asarray(gaps / arrays[f"{name}.scale"])


def kernel_model(arrays: Arrays, name: str) -> Policy:
    centre, weights = arrays[f"{name}.centre"], arrays[f"{name}.weights"]
    landmarks = scaled(arrays, name, arrays[f"{name}.landmarks"] - centre)
    kernel, order = KERNELS[int(arrays[f"{name}.kernel"][0])], int(arrays[f"{name}.order"][0])

    def predict(x: Vector) -> Vector:
        z = scaled(arrays, name, x - centre)
        terms = [np.prod(c) for degree in range(order + 1) for c in combinations_with_replacement(z, degree)]
        features = np.concatenate([terms, kernel(np.linalg.norm(landmarks - z, axis=1))])
        return np.asarray(features @ weights)

    return predict


def kernel_per_episode(arrays: Arrays, actions: int) -> Policy:
    names = [f"critic{i}" for i in range(sum(key.endswith(".weights") for key in arrays))]
    models = [kernel_model(arrays, name) for name in names]
    landmarks = [arrays[f"{name}.landmarks"] for name in names]
    owners = [model for model, own in zip(models, landmarks) for _ in own]
    points = np.vstack(landmarks)

    def value(pair: Vector) -> float:
        nearest = np.linalg.norm((points - pair) / arrays["nearest.scale"], axis=1).argmin()
        return float(owners[nearest](pair)[0])

    return lambda state: np.array([value(np.concatenate([state, one_hot])) for one_hot in np.eye(actions)])


def network(arrays: Arrays, name: str, params: Params) -> Policy:
    layers = sum(key.startswith(f"{name}.") and key.endswith(".bias") for key in arrays)

    def forward(x: Vector) -> Vector:
        if "observations.mean" in arrays:
            x = np.clip((x - arrays["observations.mean"]) / np.sqrt(arrays["observations.variance"] + 1e-8), -10, 10)
        for i in range(layers):
            activation = params["output_activation" if i == layers - 1 else "activation"]
            x = ACTIVATIONS[activation](x @ arrays[f"{name}.{i}.weight"] + arrays[f"{name}.{i}.bias"])
        return x

    return forward


def squashed(policy: Policy, space: Any) -> Policy:
    """The first half of the outputs are means, which tanh takes to the bounds."""
    low, high = space.low.astype(float).ravel(), space.high.astype(float).ravel()
    return lambda o: low + (np.tanh(policy(o)[: len(low)]) + 1) / 2 * (high - low)


def lander_law(w: Vector, discrete: bool) -> Policy:
    def act(o: Vector) -> Vector:
        turn = (np.clip(o[0] * w[0] + o[2] * w[1], -w[2], w[2]) - o[4]) * w[4] - o[5] * w[5]
        lift = (w[3] * abs(o[0]) - o[1]) * w[6] - o[3] * w[7]
        if o[6] or o[7]:
            turn, lift = w[8], -o[3] * w[9]
        beyond = abs(turn) - w[11]
        if discrete:
            action = 2 if lift > max(abs(turn), w[10]) else 0 if beyond <= 0 else 1 if turn > 0 else 3
            return np.asarray(np.eye(4)[action])
        return np.array([20 * (lift - w[10]), -np.sign(turn) * (0.5 + 20 * beyond) * (beyond > 0)])

    return act


def linear_law(w: Vector, space: Any) -> Policy:
    if isinstance(space, gym.spaces.Discrete):
        return lambda o: np.concatenate([[0], w @ o])
    low, high = space.low.astype(float).ravel(), space.high.astype(float).ravel()
    return lambda o: (low + high) / 2 + (w @ o) * (high - low) / 2


def parabola_peaks(scores: Policy, space: Any) -> Policy:
    """Each dimension has three scores: at its low bound, its middle and its high bound."""
    low, high = space.low.astype(float).ravel(), space.high.astype(float).ravel()

    def act(o: Vector) -> Vector:
        left, middle, right = scores(o).reshape(-1, 3).T
        slope, bend = (right - left) / 2, (right + left) / 2 - middle
        peak = np.where((slope == 0) & (bend == 0), 0, np.copysign(1, slope))
        np.divide(slope, -2 * bend, out=peak, where=abs(slope) < -2 * bend)
        return np.asarray(low + (peak + 1) / 2 * (high - low))

    return act


def holding(policy: Policy, arrays: Arrays) -> Policy:
    """For one episode: keep each decision for so many steps, or until the state has moved so far."""
    steps, distance = arrays["hold"]
    left, origin, output = 0, np.empty(0), np.empty(0)

    def act(o: Vector) -> Vector:
        nonlocal left, origin, output
        if left == 0 or np.linalg.norm(scaled(arrays, "actor", o - origin)) > distance:
            left, origin, output = int(steps), o, policy(o)
        left -= 1
        return output

    return act


def load_policy(arrays: Arrays, params: Params, space: Any) -> Policy:
    if isinstance(space, (gym.spaces.MultiDiscrete, gym.spaces.MultiBinary)) and params["agent"] != "ppo":
        sys.exit(f"only ppo's checkpoints are played with the actions {space}; use sweep replay")
    if "actor.weights" in arrays:
        scores = kernel_model(arrays, "actor")
        return scores if isinstance(space, gym.spaces.Discrete) else parabola_peaks(scores, space)
    if "nearest.scale" in arrays:
        return kernel_per_episode(arrays, space.n)
    if "lander_weights" in arrays:
        return lander_law(arrays["lander_weights"], isinstance(space, gym.spaces.Discrete))
    if "linear_weights" in arrays:
        return linear_law(arrays["linear_weights"], space)
    if "log_temperature" in arrays:
        return squashed(network(arrays, "policy", params), space)
    for name in ("policy", "q"):
        if f"{name}.0.weight" in arrays:
            return network(arrays, name, params)
    sys.exit(f"this checkpoint of agent {params['agent']} holds no policy that the script knows")


def open_bridge(params: Params) -> Any:
    if "env.command" in params:
        sys.exit(f"{params['env']} is a program of your own, not one of Gymnasium's; use sweep replay")
    options: Params = {}
    for key, value in params.items():
        if key.startswith("env.") and key not in ("env.timeout", "env.version"):  # these two steer sweep
            *parents, last = key.split(".")[1:]
            level = options
            for parent in parents:
                level = level.setdefault(parent, {})
            level[last] = value
    sys.path.append("")  # for the module of gym:MODULE:NAME
    if params["env"] != "InvertedPendulum-v2":
        return Bridge(params["env"].removeprefix("gym:"), options, params.get("max_steps"))
    # Gymnasium has dropped v2, which is v5 with the last step paid too.
    bridge = Bridge("InvertedPendulum-v5", options, params.get("max_steps"))
    bridge.env = gym.wrappers.TransformReward(bridge.env, lambda _: 1.0)
    return bridge


def play(bridge: Any, policy: Policy, seed: int) -> float:
    spec, reply, total = bridge.spec(), bridge.reset(seed), 0.0
    for _ in range(spec["max_steps"] or UNLIMITED_STEPS):
        output = policy(np.array(reply["observation"]))
        if "choices" in spec:
            output = np.array([part.argmax() for part in np.split(output, np.cumsum(spec["choices"])[:-1])])
        reply = bridge.step([output.argmax()] if "actions" in spec else output)
        total += float(reply["reward"])
        if reply["terminated"] or reply["truncated"]:
            return total if reply["raw_return"] is None else float(reply["raw_return"])
    print(f"seed {seed} was cut after {UNLIMITED_STEPS} steps, as the job has no max_steps", file=sys.stderr)
    return total


def read_checkpoint(path: Path) -> bytes:
    """Read checkpoints/JOB/params.npz, which in a packed folder lies in an archive."""
    member = f"{path.parent.name}/{path.name}"
    for pack in [] if path.exists() else path.parent.parent.glob("pack-*.zip"):
        with zipfile.ZipFile(pack) as archive:
            if member in archive.namelist():
                return archive.read(member)
    return path.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description="Play a checkpoint greedily in real Gymnasium.")
    parser.add_argument("checkpoint", help="a job's params.npz")
    parser.add_argument("--episodes", type=int, default=10, help="play seeds 0 to this, less one")
    parser.add_argument("--seeds", type=int, nargs="+", help="play these seeds instead, such as an evaluation's env_seed")
    args = parser.parse_args()
    seeds = args.seeds or range(args.episodes)
    if not seeds:
        parser.error("--episodes must be at least 1")

    with np.load(io.BytesIO(read_checkpoint(Path(args.checkpoint)))) as stored:
        arrays = dict(stored)
    params = json.loads(str(arrays["params"]))
    bridge = open_bridge(params)
    policy = load_policy(arrays, params, bridge.env.action_space)
    returns = []
    print("env_seed,episode_return")
    for seed in seeds:
        returns.append(play(bridge, holding(policy, arrays) if "hold" in arrays else policy, seed))
        print(f"{seed},{returns[-1]}")
    print(f"mean return {np.mean(returns):.1f} over {len(returns)} episodes", file=sys.stderr)


if __name__ == "__main__":
    main()
