"""The benchmarks of `race`. Each yields rows of the table."""

import json
import random
import statistics
import subprocess
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from rig import ROOT, Rig, measure
from rows import Row

Scores = list[list[float]]  # for each config, on each seed
CONFIGS, FIRST_SEEDS, MAX_SEEDS, RACES = 16, 3, 40, 2000


def replay(rig: Rig, fields: list[Scores], first_seeds: int = FIRST_SEEDS) -> list[dict[str, Any]]:
    """Race each field by the product's own rule, through sweep/internal/schedule/replay."""
    program = rig.scratch / "replay"
    if not program.exists():
        measure(["go", "build", "-o", program, "./sweep/internal/schedule/replay"], cores=None)
    questions = "\n".join(json.dumps({"Scores": scores, "Seeds": first_seeds}) for scores in fields)
    answers = subprocess.run([program], input=questions, capture_output=True, text=True, check=True).stdout
    return [json.loads(line) for line in answers.splitlines()]


def race_rows(rig: Rig, name: str, draw: Callable[[], Scores], means: list[float]) -> Iterator[Row]:
    """Race fields that are drawn with these true means, and then the same fields with their means made equal."""
    fields = [draw() for _ in range(rig.scaled(RACES))]
    races, best, full = replay(rig, fields), means.index(max(means)), len(means) * MAX_SEEDS
    work, jobs = f"{name}, {len(races):,} races", statistics.mean(race["Jobs"] for race in races)
    yield Row(f"{work}: the best survives", "", "", 100 * statistics.mean(best in race["Left"] for race in races), "%", 95)
    yield Row(f"{work}: jobs", f"{jobs:.0f}", f"The full grid: {full}", 100 * jobs / full, "%", 40, ceiling=True)
    levelled = [[[score - mean for score in scores] for scores, mean in zip(field, means, strict=True)] for field in fields]
    sole = statistics.mean(len(race["Left"]) == 1 for race in replay(rig, levelled))
    yield Row(f"{work}, with equal means: a sole winner", "", "", 100 * sole, "%", 5, ceiling=True)


def race_simulated(rig: Rig) -> Iterator[Row]:
    draws, means = random.Random(0), [-10.0 * config for config in range(CONFIGS)]

    def draw() -> Scores:
        return [[mean + draws.gauss(0, 15) - 60 * (draws.random() < 0.1) for _ in range(MAX_SEEDS)] for mean in means]

    yield from race_rows(rig, f"{CONFIGS} configs 10 apart, with noise of 15, and one seed in ten 60 lower", draw, means)


def race_falls(rig: Rig) -> Iterator[Row]:
    """The hardest case for the promise: all means are equal, and the first config looks worst until the others fall."""
    draws = random.Random(0)

    def draw(fall: float) -> list[float]:
        return [draws.gauss(0, 15) + fall * (0.1 - (draws.random() < 0.1)) for _ in range(MAX_SEEDS)]

    for (fall, first_seeds), configs in product(((60, FIRST_SEEDS), (300, FIRST_SEEDS), (300, 20)), (2, 4, 8)):
        races = replay(rig, [[draw(fall if config else 0) for config in range(configs)] for _ in range(rig.scaled(RACES))], first_seeds)
        work = f"One steady config of {configs}, whose rivals fall by {fall} on one seed in ten, from {first_seeds} seeds: it survives"
        yield Row(work, "", "", 100 * statistics.mean(0 in race["Left"] for race in races), "%", 95)


def race_grid(rig: Rig) -> Iterator[Row]:
    """Run grid.yaml on all its seeds. Races draw from those with replacement, so their means are the true ones."""
    out, draws = rig.scratch / "race-grid", random.Random(0)
    measure([rig.sweep, "run", ROOT / "grid.yaml", "--out", out, f"--set=seeds={MAX_SEEDS}", "--set=checkpoint=false"], cores=None)
    configs = json.loads(measure([rig.sweep, "best", out, "--json"]).output)["rankings"][0]["configs"]
    played = [[job["score"] for job in config["jobs"]] for config in configs]

    def draw() -> Scores:
        seeds = draws.choices(range(MAX_SEEDS), k=MAX_SEEDS)
        return [[scores[seed] for seed in seeds] for scores in played]

    yield from race_rows(rig, f"`grid.yaml`, from its own {MAX_SEEDS} seeds", draw, [statistics.mean(scores) for scores in played])


BENCHMARKS: dict[str, Callable[[Rig], Iterator[Row]]] = {"race": race_simulated, "race-falls": race_falls, "race-grid": race_grid}
