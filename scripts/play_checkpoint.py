#!/usr/bin/env python3
"""Play a checkpoint of any built-in agent greedily in real Gymnasium.

    python play_checkpoint.py runs/lander/checkpoints/JOB/params.npz --episodes 10

Prints each episode's seed and return as CSV, and their mean on stderr. Needs the folders
gym_bridge and policy beside it, NumPy and Gymnasium (with Box2D for the lander, MuJoCo for
the pendulum). `sweep export --policy` writes the same player as one file.
"""

import argparse
import io
import json
import re
import sys
import zipfile
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

sys.path.insert(0, str(Path(__file__).parent))  # for when another script runs this one

from gym_bridge.lane import Lane
from gym_bridge.making import Maker, parse_wrappers
from policy.player import Policy

Params = dict[str, Any]

# As in sweep's own evaluations, where neither the job nor the environment has a limit.
UNLIMITED_STEPS = 30_000
GYMNASIUMS_WRAPPER = r"gymnasium\.wrappers(\.[a-z_]+)?[.:][A-Z]\w*"


def options_of(params: Params) -> Params:
    options: Params = {}
    for key, value in params.items():
        if key.startswith("env.") and key not in ("env.timeout", "env.version"):  # these two steer sweep
            *parents, last = key.split(".")[1:]
            level = options
            for parent in parents:
                level = level.setdefault(parent, {})
            level[last] = value
    return options


def foreign_code(name: str, options: Params) -> list[str]:
    """List what would be imported that is not Gymnasium's own."""
    wrappers = [path for path, _ in parse_wrappers(options.get("wrappers", [])) or []]
    foreign = [path for path in wrappers if not re.fullmatch(GYMNASIUMS_WRAPPER, path)]
    return [name, *foreign] if ":" in name or name.lower().startswith("gymv2") else foreign


def open_lane(params: Params, trust: bool) -> Lane:
    """Make the environment as jobs do, so that it is seeded and limited alike."""
    if "env.command" in params:
        sys.exit(f"{params['env']} is a program of your own, not one of Gymnasium's; use sweep replay")
    name, options = params["env"].removeprefix("gym:"), options_of(params)
    if foreign := foreign_code(name, options):
        if not trust:
            sys.exit(f"this checkpoint would import {', '.join(foreign)}; if you trust that code, add --trust")
        sys.path.append("")
    if params["env"] != "InvertedPendulum-v2":
        return Lane(Maker(name, options.get("wrappers")), options, params.get("max_steps"))
    # Gymnasium has dropped v2, which is v5 with the last step paid too.
    lane = Lane(Maker("InvertedPendulum-v5", None), options, params.get("max_steps"))
    lane.env = gym.wrappers.TransformReward(lane.env, lambda _: 1.0)
    return lane


def play(lane: Lane, policy: Policy, seed: int) -> float:
    observation, _, _, _, mask, _ = lane.reset(seed)
    policy.reset()
    for _step in range(lane.limit or UNLIMITED_STEPS):
        observation, _, _, _, mask, ending = lane.step(policy(observation, list(mask) or None))
        if ending is not None:
            return float(ending.get("raw_return", lane.total))
    print(f"seed {seed} was cut after {UNLIMITED_STEPS} steps, as the job has no max_steps", file=sys.stderr)
    return lane.total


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
    parser.add_argument("--trust", action="store_true", help="import the modules that the checkpoint names")
    args = parser.parse_args()
    seeds = args.seeds or range(args.episodes)
    if not seeds:
        parser.error("--episodes must be at least 1")

    checkpoint = read_checkpoint(Path(args.checkpoint))
    with np.load(io.BytesIO(checkpoint)) as stored:
        lane = open_lane(json.loads(str(stored["params"])), args.trust)
    policy = Policy(io.BytesIO(checkpoint), lane.spec())
    policy.freeze(lane.env)
    returns = []
    print("env_seed,episode_return")
    for seed in seeds:
        returns.append(play(lane, policy, seed))
        print(f"{seed},{returns[-1]}")
    print(f"mean return {np.mean(returns):.1f} over {len(returns)} episodes", file=sys.stderr)


if __name__ == "__main__":
    main()
