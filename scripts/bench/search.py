"""The benchmarks of `method: bayes`. Each yields rows of the table."""

import json
import os
import random
import statistics
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from landscapes import LANDSCAPES, Point, Problem
from rig import HERE, ROOT, Rig, measure
from rows import Row
from tuners import BATCH, SEEDS, Ours, Score, optuna_tune


def build_tuner(rig: Rig) -> Path:
    program = rig.scratch / "ask"
    if not program.exists():
        measure(["go", "build", "-o", program, "./sweep/internal/bayes/ask"], cores=None)
    return program


def search_replay(rig: Rig) -> Iterator[Row]:
    if not rig.tuning:
        print("search-replay is left out; give its data with --tuning FILE, or TUNING=FILE to make", file=sys.stderr)
        return
    replays = rig.scaled(200)
    output = measure([sys.executable, HERE / "replay.py", build_tuner(rig), rig.tuning, str(replays)]).output
    tasks = [json.loads(line) for line in output.splitlines()]
    for name, part in ("All", tasks), ("The held-out", tasks[1::2]):
        ours, theirs = (statistics.mean(task[side] for task in part) for side in ("bayes", "random"))
        error = statistics.mean(task["error"] ** 2 for task in part) ** 0.5 / len(part) ** 0.5
        work = f"{name} {len(part)} recorded tasks, {replays} replays each: test score, and the gain (± {error:.3f})"
        yield Row(work, f"{ours:.3f}", f"32 random configs on 3 seeds: {theirs:.3f}", ours - theirs, "", 0.07)


def search_regret(rig: Rig) -> Iterator[Row]:
    ours, repeats = Ours(build_tuner(rig)), rig.scaled(10)
    tuners: dict[str, Callable[[Score, int, int], Point]] = {"ours": ours.tune}
    for sampler, seeds in product(("GP", "TPE"), (1, 3)):
        tuners[f"{sampler} with {seeds}"] = partial(optuna_tune, sampler, seeds)
    overall: dict[str, list[float]] = {tuner: [] for tuner in tuners}
    for name, landscape in LANDSCAPES.items():
        problems = [Problem(landscape, repeat) for repeat in range(repeats)]
        for tuner, tune in tuners.items():
            overall[tuner] += [p.regret(tune(p.score, p.keys, seed)) for seed, p in enumerate(problems)]
        yield regret_row(f"`{name}`, {landscape.keys} keys", {tuner: all_[-repeats:] for tuner, all_ in overall.items()})
    yield regret_row("all functions", overall)


def regret_row(functions: str, regrets: dict[str, list[float]]) -> Row:
    """Compare with whichever of Optuna's samplers, and seeds to a trial, did best."""
    means = {tuner: statistics.mean(values) for tuner, values in regrets.items()}
    ours, count = means.pop("ours"), len(regrets["ours"])
    best = min(means, key=means.__getitem__)
    ratio = ours / means[best]
    error = statistics.pstdev(a - ratio * b for a, b in zip(regrets["ours"], regrets[best], strict=True)) / means[best] / count**0.5
    rivals = ", ".join(f"{tuner}: {mean:.3f}" for tuner, mean in means.items())
    return Row(f"Regret on {functions}, {count} problems (ratio ± {error:.2f})", f"{ours:.3f}", rivals, ratio, "×", 0.8, ceiling=True)


def search_time(rig: Rig) -> Iterator[Row]:
    """The history has no config twice, which is the slowest case."""
    problem, draws = Problem(LANDSCAPES["ripples"], 0), random.Random(0)
    for jobs, limit in (200, 1), (2000, 30):
        points = [[draws.random() for _ in range(problem.keys)] for _ in range(jobs)]
        done = [
            {"ID": str(i), "Point": point, "Seed": i % SEEDS, "Scores": [problem.score(point, i % SEEDS)]}
            for i, point in enumerate(points)
        ]
        ours = Ours(build_tuner(rig))
        ours.ask(Keys=problem.keys, Done=done)
        ours.process.kill()
        used = os.wait4(ours.process.pid, 0)[2]
        work = f"Deciding {BATCH} jobs after {jobs:,}, with {problem.keys} keys"
        yield Row(work, "", "", used.ru_utime + used.ru_stime, " s", limit, ceiling=True)


def tune_agent(example: str, rig: Rig) -> Iterator[Row]:
    """Run an example's search, and then its fixed keys alone on the seeds that confirmed the pick."""

    def leader(grid: Path, *flags: str) -> Any:
        out = rig.scratch / f"{example}-{grid.stem}"
        measure([rig.sweep, "run", grid, "--out", out, *flags], cores=None)
        return json.loads(measure([rig.sweep, "best", out, "--json"]).output)["rankings"][0]["configs"][0]

    runs = max(2 * BATCH, rig.scaled(96))
    pick = leader(ROOT / "examples" / "search" / f"{example}.yaml", f"--set=search.runs={runs}")
    tuned = [job["score"] for job in pick["confirmed_jobs"]]
    fixed = {key: value for key, value in pick["params"].items() if key == "agent" or key.startswith("env.")}
    defaults = [job["score"] for job in leader(rig.grid(len(tuned), **fixed))["jobs"]]
    gains = [a - b for a, b in zip(tuned, defaults, strict=True)]
    error = statistics.stdev(gains) / len(gains) ** 0.5
    work = f"`{example}.yaml`, {runs} jobs: mean of {len(gains)} fresh seeds, and the gain (± {error:.0f})"
    yield Row(work, f"{statistics.mean(tuned):.0f}", f"Defaults: {statistics.mean(defaults):.0f}", statistics.mean(gains), "", 0)


BENCHMARKS: dict[str, Callable[[Rig], Iterator[Row]]] = {
    "search-replay": search_replay,
    "search-regret": search_regret,
    "search-time": search_time,
    "search-kernel-ac": partial(tune_agent, "kernel-ac"),
    "search-dqn": partial(tune_agent, "dqn"),
}
