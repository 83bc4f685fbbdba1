"""The benchmarks of Gymnasium's own environments, played through the bridge. All processes count."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from rig import ONE_THREAD, SEED, Rate, Rig, peer
from rows import Row, race

os.environ["SWEEP_PYTHON"] = sys.executable  # so that both sides have the same Gymnasium

PPO = {"envs": 8, "rollout_steps": 256, "batch_size": 64, "epochs": 4}
# The two sides take turns, so that a machine whose speed drifts treats them alike.
TURNS = 5


def ppo(env: str, steps: int, target: float, rig: Rig) -> Iterator[Row]:
    """Stable-Baselines3 rounds up to whole rollouts, so it goes first and sets the length."""
    theirs = peer("gym_ppo", env=env, steps=rig.scaled(steps), seed=SEED, **PPO)
    played, usage = rig.run(rig.grid(1, env=f"gym:{env}", agent="ppo", hidden="64x64", total_steps=theirs.work, **PPO))
    yield race(f"`ppo` on `gym:{env}`", Rate(min(played, theirs.work), usage.cpu), "Stable-Baselines3", theirs, target)


def steps(rig: Rig) -> Iterator[Row]:
    for env, count, target in (("CartPole-v1", 5000, 2.5), ("Hopper-v5", 400, 1.2)):
        rounds, turns = rig.scaled(count), []
        for _ in range(TURNS):
            figures, _ = rig.go_benchmark("./sweep/remote", f"Bridge/{env}/8", f"{rounds}x")
            peers = [1e6 / peer(name, env=env, lanes=8, rounds=rounds).per_second for name in ("plain_loop", "vector_loop")]
            turns.append([figures[f"BenchmarkBridge/{env}/8"]["us/step"], *peers])
        ours, plain, vector = map(statistics.median, zip(*turns, strict=True))
        against = f"A plain loop: {plain:.1f} µs. `SyncVectorEnv`: {vector:.1f} µs, so {ours / vector:.2f}×"
        yield Row(f"A step of `gym:{env}`, in 8 lanes", f"{ours:.1f} µs", against, ours / plain, "×", target, ceiling=True)


def short_jobs(rig: Rig) -> Iterator[Row]:
    if older := rig.older:
        jobs = rig.scaled(20)
        grid = rig.grid(jobs, env="gym:CartPole-v1", agent="kernel-ac", episodes=30)
        ours, theirs = (side.run(grid)[1].cpu for side in (rig, older))
        work = f"{jobs} `kernel-ac` jobs of 30 episodes on `gym:CartPole-v1`"
        yield Row(work, f"{ours:.1f} s", f"{rig.against}: {theirs:.1f} s", ours / theirs, "×", 0.25, ceiling=True)


def tree_megabytes(pid: int) -> float:
    """The memory of a process and all below it, with each shared page counted once."""
    try:
        own = next(line for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines() if line.startswith("Pss:"))
        children = [int(child) for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()]
    except (OSError, StopIteration):  # it has ended
        return 0
    return int(own.split()[1]) * 1024 / 1e6 + sum(map(tree_megabytes, children))


def peak_megabytes(rig: Rig, grid: Path) -> float:
    peak = 0.0
    with tempfile.TemporaryDirectory(dir=rig.scratch) as folder:
        command: list[str | Path] = [rig.sweep, "run", grid, "--out", Path(folder, "run")]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=os.environ | ONE_THREAD) as process:
            while process.poll() is None:
                peak = max(peak, tree_megabytes(process.pid))
                time.sleep(0.1)
    if process.returncode:
        sys.exit(f"{rig.sweep} failed to run {grid.read_text()}")
    return peak


def memory(rig: Rig) -> Iterator[Row]:
    if older := rig.older:
        grid = rig.grid(1, env="gym:CartPole-v1", agent="ppo", total_steps=rig.scaled(20_480), **PPO)
        ours, theirs = (peak_megabytes(side, grid) for side in (rig, older))
        work = "Peak memory of a `ppo` job with 8 lanes of `gym:CartPole-v1`"
        yield Row(work, f"{ours:.0f} MB", f"{rig.against}: {theirs:.0f} MB", ours / theirs, "×", 0.333, ceiling=True)


BENCHMARKS: dict[str, Callable[[Rig], Iterator[Row]]] = {
    "gym-cartpole": partial(ppo, "CartPole-v1", 245_760, 10),
    "gym-hopper": partial(ppo, "Hopper-v5", 61_440, 2),
    "gym-steps": steps,
    "gym-jobs": short_jobs,
    "gym-memory": memory,
}
