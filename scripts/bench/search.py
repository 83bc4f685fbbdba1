"""The benchmarks of `method: bayes`. Each yields rows of the table."""

import json
import math
import os
import random
import statistics
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from landscapes import LANDSCAPES, Point, Problem
from rig import HERE, ROOT, Rig, measure
from rows import Row
from tuners import BATCH, RUNS, SEEDS, Ours, Score, optuna_tune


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


def regrets_after_widening(ours: Ours, problem: Problem, seed: int) -> list[float]:
    """Search only the half of one key's range that lacks its best value, and then the whole range."""
    key = next(iter(problem.best))
    low = 0.5 if problem.best[key] < 0.5 else 0

    def widened(point: Point) -> Point:
        return [low + x / 2 if i == key else x for i, x in enumerate(point)]

    _, narrow = ours.course(lambda point, s: problem.score(widened(point), s), problem.keys, seed)
    earlier = [{**trial, "Point": widened(trial["Point"])} for trial in narrow]
    return [problem.regret(pick) for pick in ours.course(problem.score, problem.keys, seed, earlier)[0]]


def search_widened(rig: Rig) -> Iterator[Row]:
    ours = Ours(build_tuner(rig))
    problems = [(Problem(landscape, seed), seed) for landscape in LANDSCAPES.values() for seed in range(rig.scaled(10))]
    afresh = [[p.regret(pick) for pick in ours.course(p.score, p.keys, seed)[0]] for p, seed in problems]
    remembering = [regrets_after_widening(ours, p, seed) for p, seed in problems]
    theirs, own = ([statistics.mean(batch) for batch in zip(*side, strict=True)] for side in (afresh, remembering))

    def jobs_to(regret: float, curve: list[float]) -> float:
        return next((BATCH * (1 + batch) for batch, reached in enumerate(curve) if reached <= regret), math.inf)

    for budget in RUNS // 2, RUNS:
        regret = theirs[budget // BATCH - 1]
        new, fresh = jobs_to(regret, own), jobs_to(regret, theirs)
        work = f"After a range is widened, {len(problems)} problems: new jobs to a mean regret of {regret:.3f}"
        yield Row(work, f"{new:g}", f"Afresh: {fresh:g}", new / fresh, "×", 0.5, ceiling=True)


def tune_agent(example: str, rig: Rig) -> Iterator[Row]:
    """Run an example's search, whose pick and whose agent's defaults play the same fresh seeds."""
    out, runs = rig.scratch / example, max(2 * BATCH, rig.scaled(RUNS))
    measure([rig.sweep, "run", ROOT / "examples" / "search" / f"{example}.yaml", "--out", out, f"--set=search.runs={runs}"], cores=None)
    pick = json.loads(measure([rig.sweep, "best", out, "--json"]).output)["rankings"][0]["configs"][0]
    tuned = statistics.mean(job["score"] for job in pick["confirmed_jobs"])
    interval = f"{pick['gain_low']:.0f} to {pick['gain_high']:.0f}"
    work = f"`{example}.yaml`, {runs} jobs: mean of {len(pick['confirmed_jobs'])} fresh seeds, and the gain ({interval})"
    yield Row(work, f"{tuned:.0f}", f"Defaults: {tuned - pick['gain']:.0f}", pick["gain"], "", 0)


BENCHMARKS: dict[str, Callable[[Rig], Iterator[Row]]] = {
    "search-replay": search_replay,
    "search-regret": search_regret,
    "search-widened": search_widened,
    "search-time": search_time,
    "search-kernel-ac": partial(tune_agent, "kernel-ac"),
    "search-dqn": partial(tune_agent, "dqn"),
    "search-ppo": partial(tune_agent, "ppo"),
}
